package symq.app.admin.hosts;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.app.admin.subcommand.Subcommand;
import symq.app.liveness.HostRole;
import symq.app.startstop.MigrationFollowUp;
import symq.model.host.Pulse;
import symq.model.site.Host;
import symq.model.site.Site;
import symq.model.state.State;
import symq.spool.Spool;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "status",
        description = "Show the spool's head and every daemon. Other machines' daemons are watched for up to 3 s.",
        footer = {"  symq status --json | jq '.daemons[] | select(.alive | not)'"})
public final class Status extends Subcommand {
    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    /** The names are those of the JSON. */
    record Row(String host, List<String> roles, long pid, boolean alive, boolean stopped, boolean outdated) {}

    record Document(long head, List<Row> daemons) {}

    private record Occupant(String host, Pulse.DaemonId daemon) {}

    @Override
    public int run(Desk desk) {
        Spool spool = desk.spool();
        State state = spool.ledger().refresh();
        var document =
                new Document(state.position().number(), rows(spool, state.site().settings()));
        if (json) {
            desk.session().print(JsonMapper.shared().writeValueAsString(document) + "\n");
            return 0;
        }
        desk.say("spool %s (%s), entry %d, %d unfinished job(s)"
                .formatted(
                        spool.root(),
                        state.shared() ? "shared" : "personal",
                        document.head(),
                        state.jobs().size()));
        if (document.daemons().isEmpty()) {
            desk.say("no daemon has been started; run symq start");
            return 0;
        }
        int width =
                document.daemons().stream().mapToInt(row -> row.host().length()).reduce("HOST".length(), Math::max);
        String layout = "%-" + width + "s  %-15s  %7s  %s";
        desk.say(layout.formatted("HOST", "ROLES", "PID", "STATE"));
        for (Row row : document.daemons()) {
            String condition = row.outdated()
                    ? "stopped (old symq)"
                    : row.alive() ? "alive" : row.stopped() ? "stopped" : "silent";
            desk.say(layout.formatted(row.host(), String.join("+", row.roles()), row.pid(), condition));
        }
        List<String> drained = state.hosts().stream()
                .filter(host -> host.offline() != null)
                .map(Host::name)
                .toList();
        if (!drained.isEmpty()) {
            desk.say("offline, and given no new jobs until symq undrain: " + String.join(", ", drained));
        }
        MigrationFollowUp.adviceFor(document.daemons().stream()
                        .filter(Row::outdated)
                        .map(Row::host)
                        .distinct()
                        .toList())
                .ifPresent(desk::say);
        if (desk.controlsDaemons(state.founding())) {
            desk.say(
                    "this host's logs are in " + desk.starter(spool).directory().path());
        }
        return 0;
    }

    private static List<Row> rows(Spool spool, Site.Settings settings) {
        Map<HostRole, Pulse> pulses = HostRole.pulses(spool.hostFiles());
        Set<HostRole> alive = HostRole.alive(pulses, spool.hostFiles(), settings);
        Map<HostRole, Pulse> older = HostRole.olderPulses(spool);
        older.keySet().removeAll(pulses.keySet());
        pulses.putAll(older);
        var rows = new LinkedHashMap<Occupant, Row>();
        pulses.forEach((role, pulse) -> rows.merge(
                new Occupant(role.host(), pulse.daemon()),
                new Row(
                        role.host(),
                        List.of(role.role().word()),
                        pulse.daemon().pid(),
                        alive.contains(role),
                        pulse.stopped() || older.containsKey(role),
                        older.containsKey(role)),
                Status::merged));
        return List.copyOf(rows.values());
    }

    private static Row merged(Row one, Row other) {
        List<String> roles =
                Stream.concat(one.roles().stream(), other.roles().stream()).toList();
        return new Row(
                one.host(),
                roles,
                one.pid(),
                one.alive() || other.alive(),
                one.stopped() && other.stopped(),
                one.outdated());
    }
}
