package symq.model.job;

/** PBS's values of {@code Exit_status}, beyond a script's own 0 to 255. */
public final class ExitStatus {
    public static final int LAUNCH_FAILED = -1;
    /** The host restarted or vanished under a job that could not be run again. */
    public static final int ABORTED = -4;

    public static final int OVER_MEMORY = -27;
    public static final int OVER_CPU_TIME = -28;
    public static final int OVER_WALLTIME = -29;
    /** Our own, as PBS has no such limit. */
    public static final int OVER_PROCESSES = -40;
    /** Our own: the script ended with 0, but its results did not all arrive. */
    public static final int STAGE_OUT_FAILED = -41;
    /** Added to the number of the signal that ended the script. */
    public static final int SIGNAL_BASE = 256;

    private ExitStatus() {}

    /** Whether a limit that each of a job's hosts keeps for itself has ended it. */
    public static boolean isOverShare(int status) {
        return status == OVER_MEMORY || status == OVER_PROCESSES;
    }
}
