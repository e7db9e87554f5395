package symq.cli.waiting;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.wording.EndWords;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.state.State;
import symq.spool.store.SpoolException;

/**
 * Waits for a job's end, for {@code -W block=true}, {@code --follow} and {@code qpeek -f}. The job does not depend on the waiter, and the
 * waiter not on its resident: it keeps its place with the caller.
 */
public record Waiter(Caller caller, Cluster cluster, JobId id, String siteName, List<Tail> tails) {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int POLLS_PER_REVIVAL = 50;
    private static final int DELETED_UNRUN = 3;
    private static final int SHELL_SIGNAL_BASE = 128;

    public static Waiter resume(Caller caller, Cluster cluster, String token) {
        List<String> words = List.of(token.split(" ", -1));
        List<Tail> tails =
                words.stream().skip(2).map(place -> Tail.resume(caller, place)).toList();
        return new Waiter(caller, cluster, JobId.parse(words.get(0)).orElseThrow(), words.get(1), tails);
    }

    private void keepPlace() {
        caller.resumeWith(
                Stream.concat(Stream.of(id.toString(), siteName), tails.stream().map(Tail::place))
                        .collect(Collectors.joining(" ")));
    }

    /** Returns the job's status as a shell would report it. */
    public int awaitEnd() {
        return conclude(awaitFinished());
    }

    public Job awaitFinished() {
        var silences = new SilenceWatch(caller, cluster, id::equals);
        var stuck = new StuckWatch();
        keepPlace();
        try {
            for (long polls = 1; ; polls++) {
                caller.flush();
                State state = cluster.state();
                Job job = state.hasFinished(id)
                        ? find(cluster, state, id)
                        : state.job(id).orElse(null);
                if (job != null && job.attempts() > 0) {
                    tails.forEach(tail -> tail.copyNew(job, siteName, () -> hasOpenedOutput(job), this::keepPlace));
                }
                if (job != null && job.outcome() != null) {
                    if (!tails.isEmpty() && hasOpenedOutput(job)) {
                        tails.forEach(tail -> tail.tellIfNeverSeen(job, siteName));
                    }
                    return job;
                }
                silences.news(state).forEach(caller::complain);
                stuck.news(state, List.of(id)).forEach(caller::complain);
                if (polls % POLLS_PER_REVIVAL == 0) {
                    // If this host's daemon has died, no later qsub may come to revive it.
                    var _ = cluster.prepareToSubmit();
                }
                cluster.awaitChange(state, POLL);
            }
        } catch (SpoolException trouble) {
            caller.complain("job " + id.on(siteName) + " was submitted, but its end cannot be awaited");
            throw trouble;
        }
    }

    /** A job that is known to have been submitted. */
    static Job find(Cluster cluster, State state, JobId id) {
        return JobLookup.liveOrFinished(cluster, state, id)
                .orElseThrow(() -> new Failure(
                        Failure.GENERAL,
                        "job " + id.on(state.site().name()) + " has finished, but is not in the history"));
    }

    boolean hasOpenedOutput(Job job) {
        Attempt attempt = job.attempt();
        if (attempt == null) {
            return false;
        }
        return attempt.primary().end() instanceof PartEnd.Exited
                || cluster.report(attempt.primary().host())
                        .filter(report -> report.runs(attempt.id()))
                        .isPresent();
    }

    int conclude(Job finished) {
        Outcome outcome = requireNonNull(finished.outcome());
        if (!(outcome.ending() instanceof Ending.Exited) || !outcome.causes().isEmpty()) {
            caller.complain(EndWords.sentence(finished, siteName));
        }
        return shellStatus(outcome);
    }

    static int shellStatus(Outcome outcome) {
        return switch (outcome.ending()) {
            case Ending.NotRun _ -> DELETED_UNRUN;
            case Ending.Signalled(int signal) -> SHELL_SIGNAL_BASE + signal;
            default -> Math.floorMod(requireNonNull(outcome.exitStatus()), 256);
        };
    }
}
