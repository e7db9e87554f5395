package symq.cli.waiting;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.Position;
import symq.model.job.Job;
import symq.model.job.Tasks;
import symq.model.outcome.Outcome;
import symq.model.state.State;

/** The jobs that {@code qwait} was given or has found, and how far they have got. */
final class AwaitedJobs {
    /** An array counts as its tasks. */
    record Count(long all, long ended, long failed, long running) {
        static final Count NONE = new Count(0, 0, 0, 0);

        Count plus(Count other) {
            return new Count(all + other.all, ended + other.ended, failed + other.failed, running + other.running);
        }
    }

    private final Cluster cluster;
    private final String siteName;
    private final Set<JobId> named = new LinkedHashSet<>();
    private final Set<JobId> unfinished = new LinkedHashSet<>();
    private final Map<JobId, Job> failed = new HashMap<>();
    private final List<Job> remarked = new ArrayList<>();
    private Count ofFinished = Count.NONE;
    private Count latest = Count.NONE;
    private @Nullable Position counted;

    /** One bad operand refuses them all: a slip should not show only after hours of waiting. */
    AwaitedJobs(Cluster cluster, List<String> operands) {
        this.cluster = cluster;
        var lookup = new JobLookup(cluster);
        for (String operand : operands) {
            JobLookup.Named one = lookup.named(operand);
            Indices range = one.range();
            if (range == null) {
                makeRoom(1);
                add(lookup.job(one.id()), lookup.state());
            } else {
                addTasks(lookup, one.id(), lookup.tasksIn(one.id(), range));
            }
        }
        siteName = lookup.state().site().name();
    }

    private void makeRoom(long more) {
        if (named.size() + more > Limits.JOBS_PER_REQUEST) {
            throw new Failure(
                    Failure.USAGE, "the limit is " + Limits.JOBS_PER_REQUEST + " jobs; a whole array counts as one");
        }
    }

    private void addTasks(JobLookup lookup, JobId id, Indices indices) {
        makeRoom(indices.size());
        Job array = lookup.job(id);
        Map<JobId, Job> ended = new HashMap<>();
        cluster.finishedTasks(id).forEach(task -> ended.put(task.id(), task));
        State state = lookup.state();
        indices.stream()
                .mapToObj(id::task)
                .map(task -> state.jobOrTask(task)
                        .orElseGet(() -> ended.containsKey(task) ? ended.get(task) : array.droppedTask(task.index())))
                .forEach(task -> add(task, state));
    }

    void add(Job job, State state) {
        if (job.spec().isRecurring() && job.outcome() == null) {
            throw new Failure(
                    Failure.USAGE,
                    job.id().on(state.site().name()) + " recurs, so it never ends; name one of its firings");
        }
        counted = null;
        if (named.add(job.id()) && !noteIfFinished(job)) {
            unfinished.add(job.id());
        }
    }

    private boolean noteIfFinished(Job job) {
        Outcome outcome = job.outcome();
        if (outcome != null) {
            ofFinished = ofFinished.plus(count(job));
            if (!outcome.succeeded()) {
                failed.put(job.id(), job);
            } else if (job.hasTasks() && !outcome.causes().isEmpty()) {
                remarked.add(job);
            }
        }
        return outcome != null;
    }

    /** Takes note of those that have finished by this state. */
    Count count(State state) {
        if (state.position().equals(counted)) {
            return latest;
        }
        Count live = Count.NONE;
        for (Iterator<JobId> ids = unfinished.iterator(); ids.hasNext(); ) {
            Job job = Waiter.find(cluster, state, ids.next());
            if (noteIfFinished(job)) {
                ids.remove();
            } else {
                live = live.plus(count(job));
            }
        }
        counted = state.position();
        latest = live.plus(ofFinished);
        return latest;
    }

    private static Count count(Job job) {
        Outcome outcome = job.outcome();
        if (job.hasTasks()) {
            Tasks tasks = job.progress();
            long all = job.indices().size();
            long ended = outcome == null ? tasks.ended() : all;
            return new Count(all, ended, ended - tasks.succeeded(), outcome == null ? tasks.live() : 0);
        }
        return outcome == null
                ? new Count(1, 0, 0, job.attempt() == null ? 0 : 1)
                : new Count(1, 1, outcome.succeeded() ? 0 : 1, 0);
    }

    Set<JobId> unfinished() {
        return unfinished;
    }

    /** In the order named. */
    List<Job> failures() {
        return named.stream().flatMap(id -> Stream.ofNullable(failed.get(id))).toList();
    }

    /** The arrays that succeeded in spite of a host. */
    List<Job> remarked() {
        return remarked;
    }

    String shown(JobId id) {
        return id.on(siteName);
    }

    String siteName() {
        return siteName;
    }
}
