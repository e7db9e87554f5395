package symq.cli.status.selection;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.wording.PbsError;
import symq.cli.wording.ShortEnding;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.job.Application;
import symq.model.job.Job;
import symq.model.state.State;
import symq.model.text.Times;
import symq.spool.ledger.HistorySearch;

/**
 * The finished jobs that a command's operands pick, with each array's tasks in its place. It reads only as much of the
 * history as it is asked about, and makes no task that it will not show. A bad operand is reported and passed over.
 */
public final class EndedJobs {
    /** How far back a listing goes, unless it is told. */
    private static final Duration RECENT = Duration.ofDays(7);

    /** Of one array's tasks that were deleted before they started. More would bury the others. */
    private static final int MOST_DROPPED = 1000;

    /**
     * @param since for jobs that are not named; {@link Instant#MIN} for the whole history
     * @param wholeArrays whether arrays stand for themselves
     */
    public record Scope(Instant since, boolean onlyFailed, boolean wholeArrays, Predicate<Job> wanted) {
        /** From {@code --failed}, {@code --since}, {@code -x} and {@code -H}. */
        public static Scope of(Arguments arguments, Instant now, boolean wholeArrays, Predicate<Job> wanted) {
            Instant since = arguments
                    .value("--since")
                    .map(text -> now.minus(Times.parse(text)
                            .orElseThrow(() -> new Failure(
                                    Failure.USAGE, "illegal --since value: expected a time such as 2h or 30d"))))
                    .orElse(arguments.anyOf("-x", "-H").isPresent() ? Instant.MIN : now.minus(RECENT));
            return new Scope(since, arguments.has("--failed"), wholeArrays, wanted);
        }
    }

    private final Cluster cluster;
    private final JobLookup lookup;
    private final Scope scope;
    private final Map<JobId, Job> picked = new TreeMap<>();
    private final List<String> notes = new ArrayList<>();
    private int status;

    public EndedJobs(Caller caller, Cluster cluster, List<String> operands, Scope scope) {
        this.cluster = cluster;
        this.scope = scope;
        lookup = new JobLookup(cluster);
        if (operands.isEmpty()) {
            pickRecent(_ -> true);
        }
        for (String operand : operands) {
            try {
                if (Destinations.namesJob(operand, state())) {
                    pickNamed(lookup.named(operand));
                } else {
                    pickRecent(Destinations.jobs(operand, state()));
                }
            } catch (Failure failure) {
                status = failure.report(caller);
            }
        }
    }

    /** By id. */
    public List<Job> jobs() {
        return List.copyOf(picked.values());
    }

    public State state() {
        return lookup.state();
    }

    /** Lines on what was named, or was deleted in bulk, and is not among the jobs. */
    public List<String> notes() {
        return notes;
    }

    /** That of the last bad operand. */
    public int status() {
        return status;
    }

    private void pickRecent(Predicate<Job> inPlace) {
        Map<JobId, Job> arrays = new TreeMap<>();
        state().jobs().stream()
                .filter(job -> job.hasTasks() && !job.modified().isBefore(scope.since()))
                .forEach(array -> arrays.put(array.id(), array));
        Consumer<Job> take = job -> {
            if (job.hasTasks()) {
                arrays.put(job.id(), job);
            } else if (inPlace.test(job) && !(scope.wholeArrays() && job.id().isTask())) {
                pick(job);
            }
        };
        if (scope.since().equals(Instant.MIN)) {
            cluster.forEachFinished(take);
        } else {
            cluster.searchFinished(HistorySearch.endedSince(scope.since()), take);
        }
        for (Job array : arrays.values()) {
            if (!inPlace.test(array) || state().hides(array)) {
                continue;
            }
            if (standsForItself(array)) {
                pick(array);
            } else if (showsDropped(array)) {
                pickDropped(array, cluster.finishedTasks(array.id()));
            }
        }
    }

    private void pickNamed(JobLookup.Named named) {
        Job job = lookup.job(named.id());
        String shown = job.id().on(state().site().name());
        if (state().hides(job)) {
            throw JobLookup.about(PbsError.UNKNOWN_JOB, shown);
        }
        Indices range = named.range();
        if (range != null) {
            pickRange(job, lookup.tasksIn(job.id(), range));
        } else if (!job.hasTasks() || standsForItself(job)) {
            pick(job);
            if (job.outcome() == null) {
                notes.add("job " + shown + " has not ended");
            }
        } else {
            List<Job> ended = cluster.finishedTasks(job.id());
            ended.forEach(this::pick);
            if (showsDropped(job)) {
                pickDropped(job, ended);
            }
            if (job.outcome() == null) {
                long all = job.indices().size();
                notes.add("%s: %d of %d tasks have not ended"
                        .formatted(shown, all - job.progress().ended(), all));
            }
        }
    }

    private void pickRange(Job array, Indices range) {
        if (range.size() > Limits.TASKS_NAMED_SINGLY) {
            throw new Failure(Failure.GENERAL, "a range may name " + Limits.TASKS_NAMED_SINGLY + " tasks at most");
        }
        List<Job> ended = cluster.finishedTasks(array.id());
        ended.stream().filter(task -> range.has(task.id().index())).forEach(this::pick);
        dropped(array, range, ended).mapToObj(array::droppedTask).forEach(this::pick);
    }

    /** One that ended before any task began has one ending, which says why. */
    private boolean standsForItself(Job array) {
        return scope.wholeArrays() || (array.outcome() != null && !array.hasStarted());
    }

    /** Only a component is ever dropped for another reason than that it was deleted. */
    private boolean showsDropped(Job array) {
        if (droppedCount(array) == 0 || (scope.onlyFailed() && !(array.kind() instanceof Application))) {
            return false;
        }
        if (droppedCount(array) > MOST_DROPPED && scope.wanted().test(array)) {
            notes.add("%s: %d tasks that were deleted before they started are not listed"
                    .formatted(array.id().on(state().site().name()), droppedCount(array)));
        }
        return droppedCount(array) <= MOST_DROPPED;
    }

    private static long droppedCount(Job array) {
        return array.indices().size()
                - array.progress().started()
                - array.tasksToCome().size();
    }

    private void pickDropped(Job array, List<Job> ended) {
        int[] indices = dropped(array, array.indices(), ended).toArray();
        // If there are more, some ran and the history no longer has them.
        if (indices.length == droppedCount(array)) {
            IntStream.of(indices).mapToObj(array::droppedTask).forEach(this::pick);
        }
    }

    /** Those of the indices that neither wait, nor run, nor have a record. */
    private IntStream dropped(Job array, Indices among, List<Job> ended) {
        Set<JobId> recorded = ended.stream().map(Job::id).collect(Collectors.toSet());
        return among.minus(array.tasksToCome()).stream().filter(index -> {
            JobId task = array.id().task(index);
            return !recorded.contains(task) && state().job(task).isEmpty();
        });
    }

    private void pick(Job job) {
        boolean ofTheKind =
                scope.onlyFailed() ? ShortEnding.hasFailed(job, cluster::finishedTasks) : job.outcome() != null;
        if (ofTheKind && !state().hides(job) && scope.wanted().test(job)) {
            picked.put(job.id(), job);
        }
    }
}
