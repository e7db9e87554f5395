package symq.cli.slurm.cancel;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.view.JobState;
import symq.model.Indices;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.PartEnd;
import symq.model.state.State;

/**
 * A live job, task or array.
 *
 * @param tasks null unless only some of an array's are meant
 * @param step what followed the dot of its id
 */
record Target(Job job, @Nullable Indices tasks, @Nullable String step) {
    /** Its rows in {@code squeue}: for an array, each task that has started, and then all the others as one. */
    List<Target> parts(State state) {
        if (!job.id().isArray()) {
            return isOver(job) ? List.of() : List.of(this);
        }
        Indices unstarted = job.progress().unstarted();
        Indices waiting = tasks == null ? unstarted : unstarted.within(tasks);
        return Stream.concat(
                        state.liveTasks(job.id()).stream()
                                .filter(task ->
                                        (tasks == null || tasks.has(task.id().index())) && !isOver(task))
                                .map(task -> new Target(task, null, step)),
                        waiting.none() ? Stream.empty() : Stream.of(new Target(job, waiting, step)))
                .toList();
    }

    /** Of one of the {@link #parts}. A job that is ending but not over is on its way back to the queue. */
    JobState state() {
        JobState shown = JobState.of(job);
        return shown == JobState.COMPLETING ? JobState.PENDING : shown;
    }

    /** Without its step. */
    String id() {
        return SlurmIds.shown(job.id()) + (tasks == null ? "" : "_[" + tasks + "]");
    }

    String idWithStep() {
        return id() + (step == null ? "" : "." + step);
    }

    /** To delete a job that is only clearing up would make a cancellation of its success. */
    private static boolean isOver(Job job) {
        Attempt attempt = job.attempt();
        if (attempt == null) {
            return false;
        }
        Attempt.Stop stop = attempt.stop();
        return stop == null ? attempt.primary().end() instanceof PartEnd.Exited : stop.cause() == Attempt.Cause.DELETED;
    }
}
