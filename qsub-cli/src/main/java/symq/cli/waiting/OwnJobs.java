package symq.cli.waiting;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.wording.ShortEnding;
import symq.model.JobId;
import symq.model.job.ArraySpec;
import symq.model.job.Job;
import symq.model.job.PayloadRef;
import symq.model.state.State;
import symq.spool.ledger.HistorySearch;

/**
 * What {@code qwait} with no ids is about: the caller's jobs, including those that come while it waits. It leaves out those
 * that would keep it for ever: recurring jobs and their firings, interactive jobs, and the job that it runs in with those that depend on it.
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
        Set<Long> behind = behindSurrounding(state);
        List<Job> found = state.jobs().stream()
                .filter(job -> job.id().number() >= firstUnseen
                        && counts(job)
                        && !behind.contains(job.id().number()))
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

    /**
     * Those that failed since then, whether or not they were seen alive, by id. It leaves out any that the caller has been told of,
     * or has run again.
     *
     * @param seen those that failed while they were awaited
     */
    List<Job> failedSince(Instant since, List<Job> seen) {
        var told = new ToldFailures(caller);
        Map<JobId, Job> failed = new TreeMap<>();
        Map<Long, List<Job>> repeats = new HashMap<>();
        cluster.searchFinished(
                new HistorySearch(since, Instant.MAX, Set.of(caller.user().uid()), Set.of()), job -> {
                    if (!counts(job)) {
                        return;
                    }
                    boolean hasFailed = ShortEnding.hasFailed(job);
                    if (hasFailed && !told.has(job)) {
                        failed.put(job.id(), job);
                    }
                    JobId original = job.spec().origin().repeats();
                    if (original != null
                            && (hasFailed || requireNonNull(job.outcome()).succeeded())) {
                        repeats.computeIfAbsent(original.number(), _ -> new ArrayList<>())
                                .add(job);
                    }
                });
        failed.values().removeIf(job -> !ShortEnding.hasFailed(job, cluster::finishedTasks));
        seen.forEach(job -> failed.put(job.id(), job));
        return failed.values().stream()
                .filter(job -> !ranAgain(job, repeats.getOrDefault(job.id().number(), List.of())))
                .toList();
    }

    private boolean ranAgain(Job failed, List<Job> repeats) {
        return !repeats.isEmpty()
                && (!(failed.kind() instanceof ArraySpec)
                        || cluster.finishedTasks(failed.id()).stream()
                                .filter(ShortEnding::hasFailed)
                                .allMatch(task -> repeats.stream()
                                        .anyMatch(again ->
                                                again.indices().has(task.id().index()))));
    }

    /** The numbers of the jobs that wait for the one that this runs in, directly or through others. */
    private Set<Long> behindSurrounding(State state) {
        if (surrounding.isEmpty()) {
            return Set.of();
        }
        Map<Long, List<Long>> dependants = new HashMap<>();
        for (Job job : state.jobs()) {
            job.waits()
                    .open()
                    .forEach(condition -> dependants
                            .computeIfAbsent(condition.job().number(), _ -> new ArrayList<>())
                            .add(job.id().number()));
        }
        var behind = new HashSet<Long>();
        var next = new ArrayDeque<>(List.of(surrounding.get().number()));
        while (!next.isEmpty()) {
            dependants.getOrDefault(next.remove(), List.of()).stream()
                    .filter(behind::add)
                    .forEach(next::add);
        }
        return behind;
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
