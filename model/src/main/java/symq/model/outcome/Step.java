package symq.model.outcome;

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
        @Nullable Peak largest) {

    /** Of one that was still running when its job ended, and had no time to say more. */
    public static final Ending KILLED_WITH_JOB = new Ending.Signalled(9);

    /** @param task its rank in the step */
    public record Peak(String host, int task, long memoryBytes, long virtualBytes) {}

    public boolean running() {
        return end == null;
    }

    /** As it is once its job has ended at this time. */
    public Step afterJob(Instant ended) {
        return running()
                ? new Step(
                        number,
                        name,
                        hosts,
                        tasks,
                        processors,
                        gpus,
                        memoryBytes,
                        start,
                        ended,
                        KILLED_WITH_JOB,
                        usage,
                        largest)
                : this;
    }
}
