package symq.cli.slurm.accounting;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import symq.cli.slurm.view.JobRequest;
import symq.cli.slurm.view.JobState;
import symq.model.Indices;
import symq.model.job.Job;

/**
 * What Slurm calls a job's record: one wait and the run that followed it, or some of an array's tasks that have not
 * started. Times are in whole seconds, so that the lengths agree with the instants that are printed.
 *
 * @param job as it was at the end of this run
 * @param tasks those that it stands for, if the job is an array; else none
 * @param submit for a later run, when the job was queued again
 * @param eligible null while something holds it back
 */
record Run(
        Job job,
        Indices tasks,
        JobState state,
        @Nullable String cancelledBy,
        Instant submit,
        @Nullable Instant eligible,
        @Nullable Instant start,
        @Nullable Instant end,
        Duration suspended) {

    /** A job that names none is charged to its owner. */
    String account() {
        String named = JobRequest.account(job);
        return named.isEmpty() ? job.owner().name() : named;
    }

    Duration elapsed(Instant now) {
        return lengthOf(start, requireNonNullElse(end, now), suspended);
    }

    /** How long it was eligible before it started or was cancelled. */
    Duration waited(Instant now) {
        return lengthOf(eligible, requireNonNullElse(start, requireNonNullElse(end, now)), Duration.ZERO);
    }

    /** One of its {@link #tasks}. */
    Run ofTask(int index) {
        return new Run(job.task(index), Indices.NONE, state, cancelledBy, submit, eligible, start, end, suspended);
    }

    Run in(JobState other) {
        return new Run(job, tasks, other, cancelledBy, submit, eligible, start, end, suspended);
    }

    Run ofTasks(Indices some) {
        return new Run(job, some, state, cancelledBy, submit, eligible, start, end, suspended);
    }

    /** As it was within the period. */
    Run truncatedTo(Window window) {
        JobState then = state;
        if (!window.meets(end, null) && state != JobState.SUSPENDED) {
            then = window.meets(start, null) ? JobState.RUNNING : JobState.PENDING;
        }
        Instant from = window.clamp(start == null ? end : start);
        return new Run(job, tasks, then, cancelledBy, submit, eligible, from, window.clamp(end), suspended);
    }

    static Duration lengthOf(@Nullable Instant from, Instant to, Duration less) {
        Duration length =
                from == null ? Duration.ZERO : Duration.between(from, to).minus(less);
        return length.isNegative() ? Duration.ZERO : length;
    }
}
