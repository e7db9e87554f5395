package symq.cli.slurm.view;

import java.util.Optional;
import java.util.stream.Stream;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;

/** Slurm's states. Many are never a job's here, but clients name them in filters. */
public enum JobState {
    PENDING("PD"),
    RUNNING("R"),
    SUSPENDED("S"),
    COMPLETED("CD"),
    CANCELLED("CA"),
    FAILED("F"),
    TIMEOUT("TO"),
    NODE_FAIL("NF"),
    PREEMPTED("PR"),
    BOOT_FAIL("BF"),
    DEADLINE("DL"),
    OUT_OF_MEMORY("OOM"),
    COMPLETING("CG"),
    CONFIGURING("CF"),
    RESIZING("RS"),
    RESV_DEL_HOLD("RD"),
    REQUEUED("RQ"),
    REQUEUE_FED("RF"),
    REQUEUE_HOLD("RH"),
    REVOKED("RV"),
    SIGNALING("SI"),
    SPECIAL_EXIT("SE"),
    STAGE_OUT("SO"),
    STOPPED("ST");

    private final String code;

    JobState(String code) {
        this.code = code;
    }

    public String code() {
        return code;
    }

    /** By its name or its code, in any case. */
    public static Optional<JobState> parse(String text) {
        return Stream.of(values())
                .filter(state -> state.name().equalsIgnoreCase(text) || state.code.equalsIgnoreCase(text))
                .findFirst();
    }

    /** A live array stands for its tasks that have yet to start, so it is pending. */
    public static JobState of(Job job) {
        Outcome outcome = job.outcome();
        if (outcome != null) {
            return of(outcome);
        }
        Attempt attempt = job.attempt();
        if (attempt == null || attempt.stranded()) {
            return PENDING;
        }
        if (attempt.ending()) {
            return COMPLETING;
        }
        return job.suspended() ? SUSPENDED : RUNNING;
    }

    public static JobState of(Outcome outcome) {
        if (outcome.deletedBy().isPresent()) {
            return CANCELLED;
        }
        return switch (outcome.ending()) {
            case Ending.Exited(int status) -> status == 0 ? COMPLETED : FAILED;
            case Ending.OverLimit(var limit) ->
                switch (limit) {
                    case WALLTIME, CPU_TIME -> TIMEOUT;
                    case MEMORY, GPU_MEMORY -> OUT_OF_MEMORY;
                    case PROCESSES -> FAILED;
                };
            case Ending.Signalled _,
                    Ending.LaunchFailed _,
                    Ending.StageOutFailed _,
                    Ending.WrongMessage _,
                    Ending.Unchecked _ -> FAILED;
            case Ending.Aborted _ -> NODE_FAIL;
            case Ending.NotRun _ -> CANCELLED;
        };
    }

    /** Whether a job in this state has left the queue for good. */
    public boolean isFinal() {
        return switch (this) {
            case COMPLETED, CANCELLED, FAILED, TIMEOUT, NODE_FAIL, PREEMPTED, BOOT_FAIL, DEADLINE, OUT_OF_MEMORY ->
                true;
            default -> false;
        };
    }
}
