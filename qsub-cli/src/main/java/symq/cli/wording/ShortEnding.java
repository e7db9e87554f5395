package symq.cli.wording;

import java.util.List;
import java.util.function.Function;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;

/** How a job ended, in a word or three that fit a column. {@link EndWords} has the sentences. */
public final class ShortEnding {
    private static final String DELETED = "deleted";

    private ShortEnding() {}

    public static String of(Outcome outcome) {
        if (outcome.succeeded()) {
            return "ok";
        }
        if (wasDeleted(outcome)) {
            return DELETED;
        }
        return outcome.ending() instanceof Ending.Signalled && lostItsHost(outcome) ? "lost" : of(outcome.ending());
    }

    /** Of one that is no success. */
    public static String of(Ending ending) {
        return switch (ending) {
            case Ending.Exited(int code) -> "failed (" + code + ")";
            case Ending.Signalled(int signal) -> "killed (" + SignalWords.of(signal) + ")";
            case Ending.OverLimit(var limit) ->
                switch (limit) {
                    case WALLTIME -> "out of time";
                    case CPU_TIME -> "out of CPU time";
                    case MEMORY -> "out of memory";
                    case GPU_MEMORY -> "out of GPU memory";
                    case PROCESSES -> "too many processes";
                };
            case Ending.LaunchFailed _ -> "could not start";
            case Ending.Aborted _ -> "lost";
            case Ending.WrongMessage _ -> "wrong message length";
            case Ending.Unchecked _ -> "messages not checked";
            case Ending.StageOutFailed _ -> "stage-out failed";
            case Ending.NotRun _ -> "not run";
        };
    }

    /** Whether it has ended without success, other than at someone's word. A recurring job has no work of its own to fail. */
    public static boolean hasFailed(Job job) {
        Outcome outcome = job.outcome();
        return outcome != null
                && !outcome.succeeded()
                && !wasDeleted(outcome)
                && !job.spec().isRecurring();
    }

    /** For an array too, whose own record counts a task that was deleted while it ran among the failed. */
    public static boolean hasFailed(Job job, Function<JobId, List<Job>> finishedTasks) {
        return hasFailed(job)
                && (!job.hasTasks()
                        || !job.hasStarted()
                        || finishedTasks.apply(job.id()).stream().anyMatch(ShortEnding::hasFailed));
    }

    private static boolean wasDeleted(Outcome outcome) {
        return outcome.deletedBy().isPresent()
                || outcome.causes().stream()
                        .anyMatch(cause -> cause instanceof Cause.TaskDropped
                                || cause instanceof Cause.AllTasksDeleted
                                || cause instanceof Cause.InputDeleted
                                || (cause instanceof Cause.TasksFailed tasks && tasks.failed() == 0));
    }

    private static boolean lostItsHost(Outcome outcome) {
        return outcome.causes().stream()
                .anyMatch(cause -> cause instanceof Cause.HostDown
                        || cause instanceof Cause.HostSilent
                        || cause instanceof Cause.LostOn);
    }
}
