package symq.app.daemon;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import symq.model.host.Pulse;
import symq.model.site.Site;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.Startups.Role;

/** One role on one host, which one daemon at a time may fill. */
public record Seat(String host, Role role) {
    /** The last pulse of every seat that has ever been filled, by host. */
    public static Map<Seat, Pulse> pulses(HostFiles files) {
        var hosts = new TreeSet<>(files.managers());
        hosts.addAll(files.reporters());
        var pulses = new LinkedHashMap<Seat, Pulse>();
        for (String host : hosts) {
            for (Role role : Role.values()) {
                files.pulse(host, role).ifPresent(pulse -> pulses.put(new Seat(host, role), pulse));
            }
        }
        return pulses;
    }

    /** As {@link Liveness#alive}. */
    public static Set<Seat> alive(Map<Seat, Pulse> pulses, HostFiles files, Site.Settings settings) {
        return Liveness.alive(pulses, seat -> seat.pulse(files), files.tempo().beat(settings));
    }

    /** As {@link Liveness#beating}. */
    public static Map<Seat, Duration> beating(Map<Seat, Pulse> pulses, HostFiles files, Site.Settings settings) {
        return Liveness.beating(pulses, seat -> seat.pulse(files), files.tempo().beat(settings));
    }

    public Optional<Pulse> pulse(HostFiles files) {
        return files.pulse(host, role);
    }

    /** As in {@code manager+handler}. */
    public static String words(Collection<Role> roles) {
        return roles.stream().sorted().map(Role::word).collect(Collectors.joining("+"));
    }
}
