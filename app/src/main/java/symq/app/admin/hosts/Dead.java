package symq.app.admin.hosts;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.Subcommand;
import symq.app.liveness.HostRole;
import symq.app.localfiles.HostDirectory;
import symq.cli.command.Failure;
import symq.handler.local.LocalAttempts;
import symq.model.host.Report;
import symq.model.request.Request;
import symq.model.site.Host;
import symq.model.state.State;
import symq.planner.attempts.InferredEnds;
import symq.planner.attempts.ReportedEnds;
import symq.spool.Spool;
import symq.spool.hosts.Startups;

@Command(
        name = "dead",
        description = "Say that a silent host is really down: its rerunnable jobs are queued again, and the others end."
                + " If it is only asleep or cut off, those jobs then run twice at once.",
        footer = {"  symq dead node3"})
public final class Dead extends Subcommand {
    @Parameters(paramLabel = "HOST")
    String host = "";

    @Override
    public int run(Desk desk) {
        Spool spool = desk.spool();
        State before = spool.ledger().refresh();
        Optional<Host> known = before.host(host);
        Optional<Report> last = known.flatMap(_ -> spool.hostFiles().report(host));
        if (last.isPresent()
                && !HostRole.beating(
                                Map.of(
                                        new HostRole(host, Startups.Role.HANDLER),
                                        last.get().pulse()),
                                spool.hostFiles(),
                                before.site().settings())
                        .isEmpty()) {
            throw new Failure(
                    Failure.GENERAL, host + " is being heard, so it is not dead; qrerun or qdel moves its jobs");
        }
        if (host.equals(desk.address().host())) {
            refuseIfMoreIsKnown(HostDirectory.of(desk.session(), spool, host).attempts(before.shared()), before);
        }
        long beat = Math.max(
                last.map(report -> report.pulse().beat()).orElse(0L),
                known.map(Host::beat).orElse(0L));
        List<Report.Item> ends = known.flatMap(dead -> last.map(report -> ReportedEnds.of(dead, report)))
                .map(ReportedEnds::ends)
                .orElse(List.of());
        desk.ask(new Request.DeclareDead(host, known.map(Host::incarnation).orElse(""), beat, ends));
        desk.say("%s counts as dead until it is heard again; %d job(s) were on it"
                .formatted(host, before.jobsOn(host).size()));
        return 0;
    }

    private void refuseIfMoreIsKnown(Path attempts, State state) {
        if (!LocalAttempts.running(attempts).isEmpty()) {
            throw new Failure(
                    Failure.GENERAL,
                    host
                            + " is this host, and its jobs are running; symq start adopts them, and symq stop --kill ends them");
        }
        if (!Collections.disjoint(LocalAttempts.ended(attempts), InferredEnds.heldBy(state, host))) {
            throw new Failure(
                    Failure.GENERAL,
                    host + " is this host, and jobs have ended here while it had no daemon; symq start reports them");
        }
    }
}
