package symq.model.outcome;

import org.jspecify.annotations.Nullable;

/** Each {@link Ending} as one number, as shepherds record it and the manual lists it. A script's own are 0 to 255. */
public final class ExitStatus {
    public static final int LAUNCH_FAILED = -1;
    public static final int ABORTED = -4;

    public static final int OVER_MEMORY = -27;
    public static final int OVER_CPU_TIME = -28;
    public static final int OVER_WALLTIME = -29;
    public static final int OVER_PROCESSES = -40;
    public static final int STAGE_OUT_FAILED = -41;
    public static final int OVER_GPU_MEMORY = -42;
    public static final int WRONG_MESSAGE = -43;
    public static final int UNCHECKED = -44;
    /** Added to the number of the signal that ended the script. */
    public static final int SIGNAL_BASE = 256;

    private ExitStatus() {}

    /** Null for a job that did not run. */
    public static @Nullable Integer of(Ending ending) {
        return switch (ending) {
            case Ending.Exited(int code) -> code;
            case Ending.Signalled(int signal) -> SIGNAL_BASE + signal;
            case Ending.OverLimit(var limit) ->
                switch (limit) {
                    case WALLTIME -> OVER_WALLTIME;
                    case CPU_TIME -> OVER_CPU_TIME;
                    case MEMORY -> OVER_MEMORY;
                    case PROCESSES -> OVER_PROCESSES;
                    case GPU_MEMORY -> OVER_GPU_MEMORY;
                };
            case Ending.LaunchFailed _ -> LAUNCH_FAILED;
            case Ending.Aborted _ -> ABORTED;
            case Ending.StageOutFailed _ -> STAGE_OUT_FAILED;
            case Ending.WrongMessage _ -> WRONG_MESSAGE;
            case Ending.Unchecked _ -> UNCHECKED;
            case Ending.NotRun _ -> null;
        };
    }

    public static Ending ending(@Nullable Integer status) {
        return switch (status) {
            case null -> Ending.NOT_RUN;
            case LAUNCH_FAILED -> new Ending.LaunchFailed();
            case ABORTED -> new Ending.Aborted();
            case STAGE_OUT_FAILED -> new Ending.StageOutFailed();
            case WRONG_MESSAGE -> new Ending.WrongMessage();
            case UNCHECKED -> new Ending.Unchecked();
            case OVER_WALLTIME -> new Ending.OverLimit(Ending.Limit.WALLTIME);
            case OVER_CPU_TIME -> new Ending.OverLimit(Ending.Limit.CPU_TIME);
            case OVER_MEMORY -> new Ending.OverLimit(Ending.Limit.MEMORY);
            case OVER_PROCESSES -> new Ending.OverLimit(Ending.Limit.PROCESSES);
            case OVER_GPU_MEMORY -> new Ending.OverLimit(Ending.Limit.GPU_MEMORY);
            default -> status > SIGNAL_BASE ? new Ending.Signalled(status - SIGNAL_BASE) : new Ending.Exited(status);
        };
    }

    /** Whether something that each of a job's hosts watches for itself has ended it: its share, or its messages. */
    public static boolean isAnyHostsVerdict(int status) {
        return status == OVER_MEMORY
                || status == OVER_PROCESSES
                || status == OVER_GPU_MEMORY
                || status == WRONG_MESSAGE
                || status == UNCHECKED;
    }
}
