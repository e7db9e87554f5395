package symq.planner.scheduling;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.State;
import symq.model.User;
import symq.model.job.Job;

/** One user's waiting jobs of one shape, oldest first. When the first has to wait, so do the rest. */
final class Bunch {
    private final State state;
    private final Shape shape;
    private final User owner;
    private final int priority;
    private final long processors;
    /** Jobs as they stand in the line, where an array is one. */
    private final Deque<Job> standing = new ArrayDeque<>(2);

    private List<Job> tasks = List.of();
    private int next;
    private int asked;

    Bunch(State state, Shape shape, User owner, int priority) {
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

    void add(Job job) {
        standing.add(job);
    }

    /** The next to start, if any. An array's tasks are asked for in growing batches, since few are usually needed. */
    @Nullable
    Job first() {
        while (next == tasks.size() && !standing.isEmpty()) {
            if (tasks.size() < asked) {
                standing.remove();
                tasks = List.of();
                next = 0;
                asked = 0;
            } else {
                asked = Math.max(2, asked * 4);
                tasks = state.startable(standing.element(), asked);
            }
        }
        return next < tasks.size() ? tasks.get(next) : null;
    }

    void dropFirst() {
        next++;
    }

    /** What is left, with an array as one job. */
    List<Job> rest() {
        return first() == null ? List.of() : List.copyOf(standing);
    }
}
