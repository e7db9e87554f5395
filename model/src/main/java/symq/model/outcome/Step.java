package symq.model.outcome;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One program that a job has started as a set of tasks, on a part of what it holds. Its script is not a step.
 *
 * @param number counted from 0 in each attempt
 * @param hosts those that have tasks, in the order of the tasks
 * @param processors over all of its hosts, as are {@code gpus} and {@code memoryBytes}
 * @param memoryBytes 0 if the job asked for none
 * @param end null while it runs, and then {@code ending} is null too
 * @param ending that of its worst task; {@link Ending.Aborted} if its tasks were lost
 * @param usage of all its tasks together, so far
 * @param largest the task that took the most memory; null until one has been measured
 * @param cancelled whether a user had it killed, apart from its job
 */
public record Step(
        int number,
        String name,
        List<String> hosts,
        int tasks,
        int processors,
        int gpus,
        long memoryBytes,
        Instant start,
        @Nullable Instant end,
        @Nullable Ending ending,
        Usage usage,
        @Nullable Peak largest,
        boolean cancelled) {

    /** Of one that was still running when its job ended, and had no time to say more. */
    public static final Ending KILLED_WITH_JOB = new Ending.Signalled(9);

    /** From the end of a job's processes to the record of that. */
    private static final Duration WINDING_UP = Duration.ofSeconds(10);

    /** @param task its rank in the step */
    public record Peak(String host, int task, long memoryBytes, long virtualBytes) {}

    public Step(
            int number,
            String name,
            List<String> hosts,
            int tasks,
            int processors,
            int gpus,
            long memoryBytes,
            Instant start,
            @Nullable Instant end,
            @Nullable Ending ending,
            Usage usage,
            @Nullable Peak largest) {
        this(number, name, hosts, tasks, processors, gpus, memoryBytes, start, end, ending, usage, largest, false);
    }

    public boolean running() {
        return end == null;
    }

    /** As it is once its job has ended so, at this time. A step that was killed just then shares a lack of memory. */
    public Step afterJob(Ending jobs, Instant ended) {
        boolean killed = running() || (KILLED_WITH_JOB.equals(ending) && !cancelled);
        Instant when = requireNonNullElse(end, ended);
        boolean outOfMemory = jobs instanceof Ending.OverLimit(var limit)
                && limit.isOfMemory()
                && when.plus(WINDING_UP).isAfter(ended);
        return killed ? with(start, when, outOfMemory ? jobs : KILLED_WITH_JOB, usage, largest, false) : this;
    }

    /** As it is when it has just begun. */
    public Step begun(Instant now) {
        return with(now, null, null, Usage.NONE, null, false);
    }

    /** The same program on the same resources. */
    public Step with(
            Instant from, @Nullable Instant to, @Nullable Ending how, Usage used, @Nullable Peak peak, boolean byUser) {
        return new Step(number, name, hosts, tasks, processors, gpus, memoryBytes, from, to, how, used, peak, byUser);
    }
}
