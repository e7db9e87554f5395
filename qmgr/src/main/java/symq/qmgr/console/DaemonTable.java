package symq.qmgr.console;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import symq.manager.ActiveManagers;
import symq.model.text.Names;
import symq.model.text.Times;
import symq.spool.hosts.Startups;

/** Each manager and handler, with the age of its last heartbeat and who stewards what. Pure. */
final class DaemonTable {
    private static final int MOST_NAMED = 6;

    private DaemonTable() {}

    static List<List<String>> rows(List<ConsoleContext.Worker> daemons, int activeManagers, Instant now) {
        var roster = new ActiveManagers(daemons.stream()
                .filter(daemon -> daemon.alive() && daemon.role() == Startups.Role.MANAGER)
                .map(ConsoleContext.Worker::host)
                .sorted()
                .limit(activeManagers)
                .toList());
        Map<String, List<String>> wards = daemons.stream()
                .filter(daemon -> daemon.role() == Startups.Role.HANDLER)
                .map(ConsoleContext.Worker::host)
                .collect(Collectors.groupingBy(host -> roster.stewardOf(host).orElse("")));
        var rows = new ArrayList<List<String>>();
        rows.add(List.of("HOST", "ROLE", "PID", "STATE", "AGE", "STEWARDSHIP"));
        for (ConsoleContext.Worker daemon : daemons) {
            String host = daemon.host();
            boolean manager = daemon.role() == Startups.Role.MANAGER;
            String living = !manager ? "alive" : roster.active().contains(host) ? "active" : "standby";
            rows.add(List.of(
                    host,
                    daemon.role().word(),
                    String.valueOf(daemon.pulse().daemon().pid()),
                    daemon.alive() ? living : daemon.pulse().stopped() ? "stopped" : "silent",
                    age(Duration.between(daemon.pulse().clock(), now)),
                    manager
                            ? stewards(wards.getOrDefault(host, List.of()))
                            : "under " + roster.stewardOf(host).orElse("no manager")));
        }
        return rows;
    }

    private static String stewards(List<String> hosts) {
        return hosts.isEmpty() ? "-" : "stewards " + Names.some(hosts, MOST_NAMED);
    }

    private static String age(Duration age) {
        return age.toSeconds() < 60 ? String.format(Locale.ROOT, "%.1fs", age.toMillis() / 1000.0) : Times.format(age);
    }
}
