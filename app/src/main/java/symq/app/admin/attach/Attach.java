package symq.app.admin.attach;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.Subcommand;
import symq.app.cluster.SpoolCluster;
import symq.app.session.Session;
import symq.app.tasks.TaskChecks;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.handler.Attachment;
import symq.model.JobId;
import symq.model.host.Task;
import symq.model.job.Job;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.store.Ticker;

@Command(
        name = "attach",
        customSynopsis = "symq attach ID [HOST] [-- COMMAND...]",
        description = "Open a shell, or run a command, inside a running job of your own: within its limits, on its"
                + " processors and GPUs, with its variables and directory. Leaving does not end the job. Exits as the"
                + " command did, or with 255 if the job or its host was lost. On a terminal, ~. at the start of a line"
                + " leaves at once.",
        footer = {
            "  symq attach 12",
            "  symq attach 12 -- nvidia-smi",
            "  symq attach '14[3]' node2 -- sh -c 'tar c -C $TMPDIR .' >scratch.tar"
        })
public final class Attach extends Subcommand {
    private static final Duration START_PATIENCE = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(20);

    @Parameters(index = "0", paramLabel = "ID", description = "a job, or one task of an array")
    String id = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "HOST", description = "one of the job's (default: its first)")
    @Nullable
    String host;

    @Parameters(index = "2..*", paramLabel = "COMMAND", description = "run with no shell (default: your shell)")
    List<String> rest = new ArrayList<>();

    @Override
    public int run(Desk desk) {
        Session session = desk.session();
        List<String> typed = session.arguments();
        List<String> command = typed.contains("--") ? typed.subList(typed.indexOf("--") + 1, typed.size()) : List.of();
        // picocli does not say on which side of -- an operand stood.
        int operands = (host == null ? 1 : 2) + rest.size() - command.size();
        if (operands < 1 || operands > 2) {
            session.complain("give ID [HOST], and any command after --; see symq attach --help");
            return 2;
        }
        // A command's errors that are sent elsewhere must stay apart from its output, which on a terminal they cannot.
        boolean terminal = (command.isEmpty() || session.isTerminal(Caller.Channel.STDERR))
                && session.claimTerminal().isPresent();

        var cluster = new SpoolCluster(session, desk.spools());
        AttachTarget target = awaitScript(session, cluster, operands == 2 ? host : null);
        Spool spool = desk.spool();
        Task task = Attachment.request(target.attempt().id(), spool.tasks().newKey(), command, session.environment());
        TaskChecks.requireFits(task.words(), task.variables());
        spool.tasks().draft(target.host(), task);

        var words = new ArrayList<>(List.of(
                "--attachment",
                "spool=" + spool.root(),
                "job=" + target.shown(),
                "host=" + target.host(),
                "task=" + task.name()));
        words.addAll(
                TaskChecks.ordersWords(spool, target.state(), target.attempt().id(), target.host()));
        if (terminal) {
            words.add("terminal");
        }
        session.becomeRelay(words);
        return 0;
    }

    /** A job shows as running before its host has heard of it, and that host would drop the request. */
    private AttachTarget awaitScript(Session session, Cluster cluster, @Nullable String namedHost) {
        var lookup = new JobLookup(cluster);
        JobId found = lookup.find(id);
        if (lookup.state().jobsOn(cluster.host()).stream()
                .anyMatch(job -> job.id().equals(found))) {
            // If this host's daemon has died, no qsub may come to revive it.
            var _ = cluster.prepareToSubmit();
        }
        Duration deadline = Ticker.SYSTEM.elapsed().plus(START_PATIENCE);
        for (State state = cluster.freshState(); ; state = cluster.state()) {
            Job job = JobLookup.liveOrFinished(cluster, state, found).orElseGet(() -> lookup.job(found));
            var target = AttachTarget.of(
                    cluster.withUnrecordedSilence(state), job, session.user(), namedHost, cluster.now());
            String first = target.attempt().primary().host();
            boolean begun = cluster.report(first)
                    .filter(report -> report.runs(target.attempt().id()))
                    .isPresent();
            if (begun) {
                return target;
            }
            if (Ticker.SYSTEM.elapsed().compareTo(deadline) > 0) {
                throw new Failure(
                        Failure.GENERAL,
                        "host %s has yet to start job %s; see symq status".formatted(first, target.shown()));
            }
            session.flush();
            Ticker.SYSTEM.pause(POLL);
        }
    }
}
