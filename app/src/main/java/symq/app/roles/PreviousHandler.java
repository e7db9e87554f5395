package symq.app.roles;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import symq.app.liveness.Liveness;
import symq.handler.Workplace;
import symq.handler.local.Survivors;
import symq.handler.shepherd.ForkServer;
import symq.model.site.Host;
import symq.model.site.HostIdentity;
import symq.model.state.State;
import symq.model.text.Names;
import symq.planner.attempts.HostNews;
import symq.planner.attempts.InferredEnds;
import symq.spool.Spool;
import symq.spool.hosts.Startups;
import symq.spool.store.SpoolException;

/** The handler that the ledger knows under a name which a new incarnation wants. */
record PreviousHandler(Spool spool, State state, Host host) {
    private static final int MOST_NAMED = 5;

    /**
     * Returns if its attempts are over, having told the ledger so where a reboot does not.
     *
     * @throws SpoolException if they may still run
     */
    static void succeed(Spool spool, String name, Workplace successor, ForkServer server) {
        spool.ledger()
                .refresh()
                .host(name)
                .filter(known -> !known.incarnation().equals(successor.incarnation()))
                .ifPresent(known -> {
                    LastReport.enter(spool, known);
                    new PreviousHandler(spool, spool.ledger().refresh(), known).makeWay(successor.residence(), server);
                });
    }

    private void makeWay(HostIdentity ours, ForkServer server) {
        InferredEnds left = InferredEnds.ofAll(state, host.name(), "the host lost its local directory");
        if (left.attempts().isEmpty()) {
            return;
        }
        if (!host.incarnation().startsWith(ours.boot() + ".")) {
            if (!HostNews.mayTakeName(state, host, ours)) {
                throw refusal(left, "on another machine of that name; give this one another with SYMQ_HOST");
            }
            return;
        }
        HostIdentity theirs = host.residence();
        Path directory = theirs == null ? null : Path.of(theirs.directory());
        if (theirs != null && !theirs.processSpace().equals(ours.processSpace())) {
            throw refusal(left, "in another container; give this one another name with SYMQ_HOST");
        }
        if (directory != null && !directory.equals(Path.of(ours.directory())) && Files.exists(directory)) {
            throw refusal(left, "with their files in %s; set SYMQ_LOCAL_DIR as it was then".formatted(directory));
        }
        var pids = new TreeSet<Long>();
        spool.hostFiles()
                .pulse(host.name(), Startups.Role.HANDLER)
                .filter(Liveness::isLocal)
                .map(pulse -> pulse.daemon().pid())
                .filter(pid -> pid != ProcessHandle.current().pid() && Liveness.isDaemon(pid))
                .ifPresent(pids::add);
        left.attempts().forEach(attempt -> pids.addAll(Survivors.of(server, host.incarnation(), directory, attempt)));
        if (!pids.isEmpty()) {
            throw refusal(
                    left,
                    "as process(es) %s, whose local files are gone; let those end or kill them, and start again"
                            .formatted(Names.some(
                                    pids.stream().map(String::valueOf).toList(), MOST_NAMED)));
        }
        var _ = spool.ledger().commit(left::decide);
    }

    private SpoolException refusal(InferredEnds left, String whereAndRemedy) {
        List<String> jobs = left.attempts().stream()
                .map(attempt -> attempt.job().on(state.site().name()))
                .toList();
        return new SpoolException(
                "job(s) %s of host %s may still be running %s. If they are surely over, run symq dead %2$s"
                        .formatted(Names.some(jobs, MOST_NAMED), host.name(), whereAndRemedy));
    }
}
