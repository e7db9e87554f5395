package symq.planner.scheduling;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.User;
import symq.model.job.ArraySpec;
import symq.model.job.Demand;
import symq.model.job.Job;
import symq.model.resource.Resources;
import symq.model.state.DemandKey;
import symq.model.state.State;
import symq.planner.rules.PreemptionRules;

/**
 * The waiting jobs of one key, oldest first. When the first has to wait, so do the rest. Jobs whose queues differ in
 * priority are in one group for each priority.
 */
final class JobGroup {
    /** @param others null until the first has gone */
    private record Run(
            Job first, Collection<Job> all, @Nullable Iterator<Job> others) {}

    private static final Comparator<Run> BY_AGE =
            Comparator.comparing(run -> run.first().id());

    private final State state;
    private final DemandKey key;

    // The key's are equal, but these have just been read, and a plan's time goes mostly on fetching memory.
    private final User owner;
    private final Demand demand;

    private final List<String> queues;
    private final long tier;
    private final int priority;
    private final long processors;
    /** Jobs as they stand in the line, where an array is one. Only those that are reached are ever looked at. */
    private final PriorityQueue<Run> standing = new PriorityQueue<>(1, BY_AGE);

    /** Those that have started from any group of the same key; null if there is no other. */
    private final @Nullable Set<JobId> started;

    private int size;
    private long sight;
    private @Nullable List<Job> rest;

    private List<Job> tasks = List.of();
    private int next;
    private int asked;

    JobGroup(
            State state,
            DemandKey key,
            Job any,
            List<String> queues,
            long tier,
            int priority,
            @Nullable Set<JobId> started) {
        this.state = state;
        this.key = key;
        this.queues = queues;
        this.tier = tier;
        this.priority = priority;
        this.started = started;
        owner = any.owner();
        demand = any.demand();
        processors = request().processors();
    }

    DemandKey key() {
        return key;
    }

    /** If so, it has just that one job. */
    boolean isComponent() {
        return key.alone() != null;
    }

    Resources request() {
        return demand.resources();
    }

    /** Among its owner's jobs. */
    int ownPriority() {
        return demand.priority();
    }

    User owner() {
        return owner;
    }

    /** In the order to try them. */
    List<String> queues() {
        return queues;
    }

    /** Its {@link PreemptionRules tier} in those queues. */
    long tier() {
        return tier;
    }

    /** Of its queue and mode together. */
    int priority() {
        return priority;
    }

    long processors() {
        return processors;
    }

    /** @param run by id, and not empty */
    void add(Job first, Collection<Job> run) {
        standing.add(new Run(first, run, null));
        size += run.size();
    }

    /** How many jobs have been added. */
    int size() {
        return size;
    }

    /** As {@link #size}, but if the first is an array's, at least as many as its tasks that could start at once. */
    long sizeWithTasks() {
        Job oldest = standing.isEmpty() ? null : standing.element().first();
        Job array = oldest != null && oldest.id().isTask()
                ? state.job(oldest.id().array()).orElse(null)
                : oldest;
        if (array == null || !(array.kind() instanceof ArraySpec spec)) {
            return size;
        }
        return Math.max(
                size,
                Math.min(
                        spec.room(array.progress()),
                        array.progress().unstarted().size()));
    }

    void limitSight(long jobs) {
        sight = jobs;
    }

    /** The next to start, if any. An array's tasks are asked for in growing batches, since few are usually needed. */
    @Nullable
    Job first() {
        while (true) {
            if (next < tasks.size()) {
                if (started == null || !started.contains(tasks.get(next).id())) {
                    return tasks.get(next);
                }
                next++;
            } else if (standing.isEmpty()) {
                return null;
            } else if (tasks.size() < asked) {
                moveOn();
            } else {
                asked = Math.max(2, asked * 4);
                tasks = state.startable(standing.element().first(), asked);
            }
        }
    }

    void dropFirst() {
        if (started != null) {
            started.add(tasks.get(next).id());
        }
        next++;
    }

    /** What is left and in sight, with an array as one job. For a group that is done with. */
    List<Job> rest() {
        if (rest == null) {
            var jobs = new ArrayList<Job>();
            for (; jobs.size() < sight && first() != null; moveOn()) {
                jobs.add(standing.element().first());
            }
            rest = jobs;
        }
        return rest;
    }

    private void moveOn() {
        Run run = standing.remove();
        Iterator<Job> others = run.others();
        if (others == null) {
            others = run.all().iterator();
            others.next();
        }
        if (others.hasNext()) {
            standing.add(new Run(others.next(), run.all(), others));
        }
        tasks = List.of();
        next = 0;
        asked = 0;
    }
}
