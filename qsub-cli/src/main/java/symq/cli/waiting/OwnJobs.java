package symq.cli.waiting;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.wording.ShortEnding;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.job.PayloadRef;
import symq.model.state.State;
import symq.spool.ledger.HistorySearch;

/**
 * What {@code qwait} with no ids is about: the caller's jobs, including those that come while it waits. It leaves out those
 * that would keep it for ever: recurring jobs and their firings, interactive jobs, and the job that it runs in.
 */
final class OwnJobs {
    /** A job can fail before the shell has got from {@code qsub} to {@code qwait}. */
    private static final Duration JUST_BEFORE = Duration.ofMinutes(1);

    private final Caller caller;
    private final Cluster cluster;
    private final Optional<JobId> surrounding;
    private final Set<PayloadRef> ofRecurring = new HashSet<>();
    private long firstUnseen;

    OwnJobs(Caller caller, Cluster cluster) {
        this.caller = caller;
        this.cluster = cluster;
        surrounding = caller.variable("PBS_JOBID").flatMap(shown -> JobId.parse(shown.replaceFirst("\\..*", "")));
    }

    /** The live ones that no earlier call has given, by id. An array stands for its tasks. */
    List<Job> newIn(State state) {
        if (state.nextJobNumber() == firstUnseen) {
            return List.of();
        }
        state.agenda()
                .series()
                .forEach(series ->
                        state.job(series.template()).ifPresent(template -> ofRecurring.add(template.payload())));
        List<Job> found = state.jobs().stream()
                .filter(job -> job.id().number() >= firstUnseen && counts(job))
                .toList();
        firstUnseen = state.nextJobNumber();
        return found;
    }

    /** From when failures count: a job that failed while these were live was most likely submitted with them. */
    static Instant batchBegan(List<Job> live, Instant began) {
        return Stream.concat(live.stream().map(Job::submitted), Stream.of(began.minus(JUST_BEFORE)))
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Those that failed since then, whether or not they were seen alive, but for any that the caller has been told of. */
    List<Job> failedSince(Instant since) {
        var told = new ToldFailures(caller);
        var failed = new ArrayList<Job>();
        cluster.searchFinished(
                new HistorySearch(since, Instant.MAX, Set.of(caller.user().uid()), Set.of()), job -> {
                    if (counts(job) && ShortEnding.hasFailed(job) && !told.has(job)) {
                        failed.add(job);
                    }
                });
        failed.removeIf(job -> !ShortEnding.hasFailed(job, cluster::finishedTasks));
        return failed;
    }

    private boolean counts(Job job) {
        return job.owner().uid() == caller.user().uid()
                && !job.id().isTask()
                && !job.spec().isRecurring()
                && !ofRecurring.contains(job.payload())
                && !job.spec().isInteractive()
                && surrounding.filter(id -> id.number() == job.id().number()).isEmpty();
    }
}
