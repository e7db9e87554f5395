package symq.app.liveness;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import symq.model.host.Pulse;
import symq.spool.hosts.Startups.Role;

/**
 * The highest feature level that every daemon can read. One that is stopped counts too, as it may start again.
 *
 * @param behind the hosts that read less than the caller does, by name
 */
public record CommonLevel(int level, List<String> behind) {
    /** @param hosts those in the ledger; one whose handler has left no pulse may read only the first level */
    public static CommonLevel of(int callers, List<String> hosts, Map<HostRole, Pulse> pulses) {
        var levels = new TreeMap<String, Integer>();
        pulses.forEach((role, pulse) -> levels.merge(role.host(), pulse.daemon().level(), Math::min));
        hosts.stream()
                .filter(host -> !pulses.containsKey(new HostRole(host, Role.HANDLER)))
                .forEach(host -> levels.put(host, 0));
        levels.values().removeIf(level -> level >= callers);
        return new CommonLevel(levels.values().stream().reduce(callers, Math::min), List.copyOf(levels.keySet()));
    }
}
