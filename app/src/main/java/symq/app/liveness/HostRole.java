package symq.app.liveness;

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
import symq.spool.Spool;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.Startups.Role;
import symq.spool.migration.Format1Spool;

/** One role on one host, which one daemon at a time may fill. */
public record HostRole(String host, Role role) {
    /** The last pulse of every role that has ever been filled, by host. */
    public static Map<HostRole, Pulse> pulses(HostFiles files) {
        var hosts = new TreeSet<>(files.managers());
        hosts.addAll(files.reporters());
        var pulses = new LinkedHashMap<HostRole, Pulse>();
        for (String host : hosts) {
            for (Role role : Role.values()) {
                files.pulse(host, role).ifPresent(pulse -> pulses.put(new HostRole(host, role), pulse));
            }
        }
        return pulses;
    }

    /** As {@link Liveness#alive}. */
    public static Set<HostRole> alive(Map<HostRole, Pulse> pulses, HostFiles files, Site.Settings settings) {
        return Liveness.alive(
                pulses, hostRole -> hostRole.pulse(files), files.intervals().beat(settings));
    }

    /** As {@link Liveness#beating}. */
    public static Map<HostRole, Duration> beating(
            Map<HostRole, Pulse> pulses, HostFiles files, Site.Settings settings) {
        return Liveness.beating(
                pulses, hostRole -> hostRole.pulse(files), files.intervals().beat(settings));
    }

    public Optional<Pulse> pulse(HostFiles files) {
        return files.pulse(host, role);
    }

    /** As in {@code manager+handler}. */
    public static String words(Collection<Role> roles) {
        return roles.stream().sorted().map(Role::word).collect(Collectors.joining("+"));
    }

    /** The last pulses of the daemons that ran the spool's former format, and have not been replaced. */
    public static Map<HostRole, Pulse> olderPulses(Spool spool) {
        Map<HostRole, Pulse> older = pulses(spool.hostFiles(Format1Spool.envelope(spool.id())));
        // A host may have come back without its manager.
        older.keySet()
                .removeIf(old -> old.role() == Role.MANAGER
                        && spool.hostFiles().report(old.host()).isPresent());
        return older;
    }
}
