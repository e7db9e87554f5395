package symq.cli.waiting;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.cli.wording.EndWords;
import symq.model.JobId;
import symq.model.job.ArraySpec;
import symq.model.job.FailedJobs;
import symq.model.job.Job;
import symq.model.state.State;
import symq.model.text.Times;
import symq.spool.store.SpoolException;

/** Waits for jobs to end. It changes no job, so it can be interrupted, and run again in another resident. */
public final class Qwait {
    /** As {@code timeout(1)} has it. */
    private static final int TIMED_OUT = 124;

    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration BETWEEN_REVIVALS = Duration.ofSeconds(5);
    private static final int MOST_NAMED = 20;

    public static final Syntax SYNTAX = Syntax.of(
                    "qwait",
                    "qwait [-q] [--timeout TIME] [ID]...",
                    "Waits until the jobs have ended, with a progress bar on a terminal. Exits 0 if all succeeded, and"
                            + " else with the status of the first one named that did not. With no id, waits until you have"
                            + " no job left but recurring and interactive ones. Ctrl-C leaves the jobs alone.")
            .flag("-q", "no progress bar, and no word of failed, held or stuck jobs or silent hosts")
            .option("--timeout", "TIME", "give up after so long, such as 90s or 1:00:00, and exit 124")
            .examples("qwait", "qwait 12 13 && make report", "qwait --timeout 2h '14[]'")
            .build();

    /**
     * What a wait that resumes must know.
     *
     * @param failuresSince from when the failures of jobs that were not named count
     */
    private record Start(Instant began, Instant failuresSince) {
        static Start parse(String token) {
            List<String> words = List.of(token.split(" ", -1));
            return new Start(Instant.parse(words.getFirst()), Instant.parse(words.getLast()));
        }

        String token() {
            return began + " " + failuresSince;
        }
    }

    private final Caller caller;
    private final Cluster cluster;
    private final boolean quiet;
    private final AwaitedJobs awaited;
    /** Null if jobs were named. */
    private final @Nullable OwnJobs own;

    private Qwait(Caller caller, Cluster cluster, Arguments arguments) {
        this.caller = caller;
        this.cluster = cluster;
        quiet = arguments.has("-q");
        awaited = new AwaitedJobs(cluster, arguments.operands());
        own = arguments.operands().isEmpty() ? new OwnJobs(caller, cluster) : null;
    }

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            Optional<Duration> timeout = arguments.value("--timeout").map(Qwait::timeout);
            var qwait = new Qwait(caller, cluster, arguments);
            Start start = caller.resumed().map(Start::parse).orElseGet(qwait::start);
            return qwait.await(start, timeout.map(start.began()::plus).orElse(Instant.MAX));
        });
    }

    private static Duration timeout(String text) {
        return Times.parse(text)
                .orElseThrow(() ->
                        new Failure(Failure.USAGE, "illegal --timeout value: expected a time such as 90s or 1:00:00"));
    }

    private Start start() {
        Instant began = cluster.now();
        // What was just submitted from here may not show at a first look.
        List<Job> live = own == null ? List.of() : adoptNew(cluster.freshState());
        List<Job> held = live.stream().filter(job -> !job.holds().isEmpty()).toList();
        if (!quiet && !held.isEmpty()) {
            caller.complain("job " + awaited.shown(held.getFirst().id())
                    + (held.size() == 1 ? " is" : " and " + (held.size() - 1) + " more are")
                    + " held, so this waits for a qrls or qdel too");
        }
        return new Start(began, OwnJobs.batchBegan(live, began));
    }

    private List<Job> adoptNew(State state) {
        List<Job> found = own == null ? List.of() : own.newIn(state);
        found.forEach(job -> awaited.add(job, state));
        return found;
    }

    private int await(Start start, Instant deadline) {
        var bar = new ProgressBar(caller, !quiet && caller.isTerminal(Caller.Channel.STDERR));
        Instant revived = cluster.now();
        var silences = new SilenceWatch(caller, cluster, awaited.unfinished()::contains);
        var stuck = new StuckWatch();
        try {
            while (true) {
                State state = cluster.state();
                Instant now = cluster.now();
                var _ = adoptNew(state);
                AwaitedJobs.Count count = awaited.count(state);
                if (awaited.unfinished().isEmpty() || !now.isBefore(deadline)) {
                    break;
                }
                if (!quiet) {
                    Stream.concat(silences.news(state).stream(), stuck.news(state, awaited.unfinished()).stream())
                            .forEach(line -> {
                                bar.erase();
                                caller.complain(line);
                            });
                }
                bar.draw(count, Duration.between(start.began(), now));
                caller.resumeWith(start.token());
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
        return conclude(failures(start));
    }

    /** In the order named, or else by id. */
    private List<Job> failures(Start start) {
        return own == null ? awaited.failures() : own.failedSince(start.failuresSince(), awaited.failures());
    }

    private void tell(List<Job> failures) {
        for (Job job : failures.subList(0, Math.min(failures.size(), MOST_NAMED))) {
            caller.complain(EndWords.sentence(job, awaited.siteName()));
            if (job.kind() instanceof ArraySpec && job.hasStarted()) {
                Duration keptFor =
                        cluster.state().site().settings().safeguards().failedKeptFor();
                FailedTasks.lines(
                                job.id(),
                                cluster.finishedTasks(job.id()),
                                FailedJobs.isKept(job, keptFor, cluster.now()))
                        .forEach(caller::complain);
            }
        }
        if (failures.size() > MOST_NAMED) {
            caller.complain("and " + (failures.size() - MOST_NAMED) + " more did not succeed");
        }
    }

    private int conclude(List<Job> failures) {
        if (!quiet) {
            awaited.remarked().stream()
                    .limit(MOST_NAMED)
                    .forEach(job -> caller.complain(EndWords.sentence(job, awaited.siteName())));
            tell(failures);
        }
        Set<JobId> left = awaited.unfinished();
        if (!left.isEmpty()) {
            caller.complain(
                    "timed out waiting for " + awaited.shown(left.iterator().next())
                            + (left.size() > 1 ? " and " + (left.size() - 1) + " more" : ""));
            return TIMED_OUT;
        }
        if (failures.isEmpty()) {
            return 0;
        }
        // Not after a timeout, whose status hides them.
        new ToldFailures(caller).add(failures);
        return Waiter.shellStatus(requireNonNull(failures.getFirst().outcome()));
    }
}
