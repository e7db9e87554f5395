package symq.cli.waiting;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.cli.wording.EndWords;
import symq.model.JobId;
import symq.model.outcome.Outcome;
import symq.model.state.State;
import symq.model.text.Times;
import symq.spool.store.SpoolException;

/** Waits for jobs to end. It changes nothing, so it can be interrupted, and run again in another resident. */
public final class Qwait {
    /** As {@code timeout(1)} has it. */
    private static final int TIMED_OUT = 124;

    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration BETWEEN_REVIVALS = Duration.ofSeconds(5);
    private static final int MOST_NAMED = 20;

    public static final Syntax SYNTAX = Syntax.of(
                    "qwait",
                    "qwait [-q] [--timeout TIME] ID...",
                    "Waits until the jobs have ended, with a progress bar on a terminal. Exits 0 if all succeeded, and"
                            + " else with the status of the first one named that did not. Ctrl-C leaves the jobs alone.")
            .flag("-q", "no progress bar, and no word of failed jobs or silent hosts")
            .option("--timeout", "TIME", "give up after so long, such as 90s or 1:00:00, and exit 124")
            .examples("qwait 12 13 && make report", "qwait --timeout 2h '14[]'")
            .build();

    private final Caller caller;
    private final Cluster cluster;
    private final boolean quiet;
    private final AwaitedJobs awaited;

    private Qwait(Caller caller, Cluster cluster, Arguments arguments) {
        this.caller = caller;
        this.cluster = cluster;
        quiet = arguments.has("-q");
        awaited = new AwaitedJobs(cluster, arguments.operands());
    }

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            Optional<Duration> timeout = arguments.value("--timeout").map(Qwait::timeout);
            Instant began = caller.resumed().map(Instant::parse).orElseGet(cluster::now);
            return new Qwait(caller, cluster, arguments)
                    .await(began, timeout.map(began::plus).orElse(Instant.MAX));
        });
    }

    private static Duration timeout(String text) {
        return Times.parse(text)
                .orElseThrow(() ->
                        new Failure(Failure.USAGE, "illegal --timeout value: expected a time such as 90s or 1:00:00"));
    }

    private int await(Instant began, Instant deadline) {
        var bar = new ProgressBar(caller, !quiet && caller.isTerminal(Caller.Channel.STDERR));
        Instant revived = cluster.now();
        var silences = new SilenceWatch(caller, cluster, awaited.unfinished()::contains);
        try {
            while (true) {
                State state = cluster.state();
                Instant now = cluster.now();
                AwaitedJobs.Count count = awaited.count(state);
                if (awaited.unfinished().isEmpty() || !now.isBefore(deadline)) {
                    break;
                }
                for (String line : quiet ? List.<String>of() : silences.news(state)) {
                    bar.erase();
                    caller.complain(line);
                }
                bar.draw(count, Duration.between(began, now));
                caller.resumeWith(began.toString());
                caller.flush();
                if (now.isAfter(revived.plus(BETWEEN_REVIVALS))) {
                    // If this host's daemon has died, no qsub may come to revive it.
                    var _ = cluster.prepareToSubmit();
                    revived = now;
                }
                cluster.awaitChange(state, POLL);
            }
        } catch (SpoolException trouble) {
            bar.erase();
            throw trouble;
        }
        bar.erase();
        return conclude();
    }

    private int conclude() {
        Map<JobId, Outcome> failures = awaited.failures();
        if (!quiet) {
            failures.entrySet().stream()
                    .limit(MOST_NAMED)
                    .forEach(failure -> caller.complain(
                            EndWords.sentence(failure.getKey(), failure.getValue(), awaited.siteName())));
            if (failures.size() > MOST_NAMED) {
                caller.complain("and " + (failures.size() - MOST_NAMED) + " more did not succeed");
            }
        }
        Set<JobId> left = awaited.unfinished();
        if (!left.isEmpty()) {
            caller.complain(
                    "timed out waiting for " + awaited.shown(left.iterator().next())
                            + (left.size() > 1 ? " and " + (left.size() - 1) + " more" : ""));
            return TIMED_OUT;
        }
        return failures.values().stream().findFirst().map(Waiter::shellStatus).orElse(0);
    }
}
