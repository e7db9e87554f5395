package symq.model.outcome;

/** The way in which a job ended. {@link ExitStatus} numbers them. */
public sealed interface Ending {
    Ending NOT_RUN = new NotRun();

    /** The script ended by itself. An array's code sums up its tasks. */
    record Exited(int code) implements Ending {}

    record Signalled(int signal) implements Ending {}

    record OverLimit(Limit limit) implements Ending {}

    record LaunchFailed() implements Ending {}

    /** Its host restarted or vanished, and it could not be run again. */
    record Aborted() implements Ending {}

    /** The script ended with 0, but its results did not all arrive. */
    record StageOutFailed() implements Ending {}

    /** The message check found one whose length was not what its receiver asked for. */
    record WrongMessage() implements Ending {}

    /** It asked for the message check, and could not have it. */
    record Unchecked() implements Ending {}

    /** It was deleted, or dropped, before it ran. */
    record NotRun() implements Ending {}

    enum Limit {
        WALLTIME,
        CPU_TIME,
        MEMORY,
        PROCESSES,
        /** Its share of a card. */
        GPU_MEMORY;

        public boolean isOfMemory() {
            return this == MEMORY || this == GPU_MEMORY;
        }
    }
}
