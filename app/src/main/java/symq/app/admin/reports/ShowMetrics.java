package symq.app.admin.reports;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.accounting.metrics.Metrics;
import symq.app.admin.subcommand.OutputFile;
import symq.app.admin.subcommand.Subcommand;
import symq.app.liveness.HostRole;
import symq.calendar.Timetable;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.Startups.Role;
import symq.spool.store.Ticker;

@Command(
        name = "metrics",
        description = "Print the present state for Prometheus. Other machines' daemons are watched for up to 3 s.",
        footer = {"  symq metrics --output /var/lib/prometheus/node-exporter/symq.prom"})
public final class ShowMetrics extends Subcommand {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Replace this file in one step, instead of printing.")
    String output = "-";

    @Override
    public int run(Desk desk) {
        OutputFile out = OutputFile.checked(desk.session(), "--output", output);
        Spool spool = desk.spool();
        HostFiles files = spool.hostFiles();
        Map<HostRole, Pulse> pulses = HostRole.pulses(files);
        Set<HostRole> alive =
                HostRole.alive(pulses, files, spool.ledger().refresh().site().settings());
        State state = spool.ledger().refresh();
        Instant now = Ticker.SYSTEM.now();
        String mode = Timetable.of(state.site())
                .forAnyone()
                .asForced(state)
                .at(now)
                .mode()
                .name();
        Function<String, Optional<Report>> reports =
                host -> alive.contains(new HostRole(host, Role.HANDLER)) ? files.report(host) : Optional.empty();
        out.write(Metrics.text(state, new Metrics.Surroundings(now, mode, daemons(pulses, alive), reports)));
        return 0;
    }

    private static List<Metrics.Daemon> daemons(Map<HostRole, Pulse> pulses, Set<HostRole> alive) {
        var daemons = new ArrayList<Metrics.Daemon>();
        pulses.forEach((seat, pulse) -> daemons.add(new Metrics.Daemon(
                seat.role().word(),
                alive.contains(seat)
                        ? Metrics.Condition.ALIVE
                        : pulse.stopped() ? Metrics.Condition.STOPPED : Metrics.Condition.SILENT)));
        return daemons;
    }
}
