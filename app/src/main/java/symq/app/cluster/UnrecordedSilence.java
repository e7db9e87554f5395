package symq.app.cluster;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import symq.app.liveness.Liveness;
import symq.model.event.Event;
import symq.model.host.Pulse;
import symq.model.site.Host;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.Startups.Role;

/**
 * Finds the hosts that are silent while no manager is left to record it, as when the only one slept with its host.
 * Clocks only choose the pulses that are worth watching, so a wrong one costs a heartbeat's wait and no more.
 */
final class UnrecordedSilence {
    /** Spares a command that keeps asking from watching them again. */
    private final Map<String, Pulse> seenStill = new HashMap<>();

    State addedTo(State state, HostFiles files, Instant now) {
        Site.Settings settings = state.site().settings();
        Instant longAgo = now.minus(settings.hostTimeout());
        if (state.time().isAfter(now.minus(settings.managerTimeout())) || hasManager(files, longAgo)) {
            return state;
        }
        var old = new HashMap<String, Pulse>();
        state.hosts().stream()
                .filter(host -> host.contact() == Host.Contact.UP)
                .forEach(host -> files.pulse(host.name(), Role.HANDLER)
                        .filter(pulse -> !pulse.stopped() && pulse.clock().isBefore(longAgo))
                        .ifPresent(pulse -> old.put(host.name(), pulse)));
        var unwatched = new HashMap<>(old);
        unwatched.entrySet().removeAll(seenStill.entrySet());
        Set<String> beating = Liveness.beating(
                        unwatched,
                        host -> files.pulse(host, Role.HANDLER),
                        files.intervals().beat(settings))
                .keySet();
        old.keySet().removeAll(beating);
        seenStill.putAll(old);
        List<Event> losses = old.entrySet().stream()
                .<Event>map(still -> new Event.ContactChanged(
                        still.getKey(),
                        Host.Contact.LOST,
                        still.getValue().beat(),
                        still.getValue().clock()))
                .toList();
        return Replay.replay(state, losses);
    }

    private static boolean hasManager(HostFiles files, Instant longAgo) {
        return files.managers().stream()
                .anyMatch(host -> files.pulse(host, Role.MANAGER)
                        .filter(pulse -> !pulse.stopped() && pulse.clock().isAfter(longAgo))
                        .isPresent());
    }
}
