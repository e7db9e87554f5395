package symq.planner.scheduling;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.job.Job;
import symq.model.state.State;

/** One user's waiting jobs of one shape, oldest first. When the first has to wait, so do the rest. */
final class JobGroup {
    private record Run(Job first, Iterator<Job> others) {}

    private static final Comparator<Run> BY_AGE =
            Comparator.comparing(run -> run.first().id());

    private final State state;
    private final Shape shape;
    private final User owner;
    private final int priority;
    private final long processors;
    /** Jobs as they stand in the line, where an array is one. Only those that are reached are ever looked at. */
    private final PriorityQueue<Run> standing = new PriorityQueue<>(1, BY_AGE);

    private int size;
    private long sight;
    private @Nullable List<Job> rest;

    private List<Job> tasks = List.of();
    private int next;
    private int asked;

    JobGroup(State state, Shape shape, User owner, int priority) {
        this.state = state;
        this.shape = shape;
        this.owner = owner;
        this.priority = priority;
        processors = shape.request().processors();
    }

    Shape shape() {
        return shape;
    }

    User owner() {
        return owner;
    }

    /** Of its queue and mode together. */
    int priority() {
        return priority;
    }

    long processors() {
        return processors;
    }

    /** @param run by id, and not empty */
    void add(Collection<Job> run) {
        Iterator<Job> jobs = run.iterator();
        standing.add(new Run(jobs.next(), jobs));
        size += run.size();
    }

    /** How many jobs have been added. */
    int size() {
        return size;
    }

    void limitSight(long jobs) {
        sight = jobs;
    }

    /** The next to start, if any. An array's tasks are asked for in growing batches, since few are usually needed. */
    @Nullable
    Job first() {
        while (next == tasks.size() && !standing.isEmpty()) {
            if (tasks.size() < asked) {
                moveOn();
            } else {
                asked = Math.max(2, asked * 4);
                tasks = state.startable(standing.element().first(), asked);
            }
        }
        return next < tasks.size() ? tasks.get(next) : null;
    }

    void dropFirst() {
        next++;
    }

    /** What is left and in sight, with an array as one job. For a bunch that is done with. */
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
        if (run.others().hasNext()) {
            standing.add(new Run(run.others().next(), run.others()));
        }
        tasks = List.of();
        next = 0;
        asked = 0;
    }
}
