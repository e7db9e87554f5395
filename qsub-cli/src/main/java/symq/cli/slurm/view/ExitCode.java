package symq.cli.slurm.view;

import symq.model.job.Job;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;

/** How a script ended, as Slurm's pair {@code status:signal}. */
public record ExitCode(int status, int signal) {
    public static final ExitCode NONE = new ExitCode(0, 0);

    private static final int KILL = 9;
    private static final int TERM = 15;

    /** What Slurm puts in the signal's place for a job that ran out of memory. */
    private static final int OUT_OF_MEMORY = 125;

    /** That of its script, as {@code scontrol} and the batch step show it; {@link #NONE} while it is live. */
    public static ExitCode of(Job job) {
        Outcome outcome = job.outcome();
        return outcome == null ? NONE : of(outcome.ending());
    }

    public static ExitCode of(Ending ending) {
        return switch (ending) {
            case Ending.Exited(int status) -> new ExitCode(status, 0);
            case Ending.Signalled(int signal) -> new ExitCode(0, signal);
            case Ending.OverLimit(var limit) ->
                switch (limit) {
                    case WALLTIME, CPU_TIME -> new ExitCode(0, TERM);
                    case MEMORY, GPU_MEMORY -> new ExitCode(0, OUT_OF_MEMORY);
                    case PROCESSES -> new ExitCode(0, KILL);
                };
            case Ending.LaunchFailed _,
                    Ending.StageOutFailed _,
                    Ending.Aborted _,
                    Ending.WrongMessage _,
                    Ending.Unchecked _ -> new ExitCode(1, 0);
            case Ending.NotRun _ -> NONE;
        };
    }

    /** As {@code wait} gives it. */
    public int waitStatus() {
        return status << 8 | signal;
    }

    @Override
    public String toString() {
        return status + ":" + signal;
    }
}
