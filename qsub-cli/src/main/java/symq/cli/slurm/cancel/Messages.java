package symq.cli.slurm.cancel;

import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.view.JobState;
import symq.cli.wording.Refusals;
import symq.model.JobId;
import symq.model.job.Recipients;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Rule;

/** What {@code scancel} says of each job, and the highest exit status so far. */
final class Messages {
    private static final String INVALID_ID = "Invalid job id specified";
    private static final String NOT_NOW = "Job can not be altered now, try again later";

    // The low bytes of Slurm's error numbers.
    private static final int DENIED_STATUS = 210;
    private static final int NO_STEP_STATUS = 225;
    private static final int NOT_NOW_STATUS = 228;

    private final Caller caller;
    private final int verbosity;
    private int status;

    /** @param verbosity below 0 for {@code --quiet} */
    Messages(Caller caller, int verbosity) {
        this.caller = caller;
        this.verbosity = verbosity;
    }

    int status() {
        return status;
    }

    void announce(Action action, Target target) {
        if (verbosity <= 0) {
            return;
        }
        String kind = target.step() != null
                ? "step "
                : switch (action.to()) {
                    case Recipients.Script _ -> "batch job ";
                    case Recipients.All _ -> "full job ";
                    default -> "job ";
                };
        caller.complain(
                (action.kills() ? "Terminating " : "Signal " + action.signal() + " to ") + kind + target.idWithStep());
    }

    void noneMatch(Filter filter) {
        if (verbosity > 0) {
            SlurmSyntax.error(caller, "No active jobs match ALL job filters, including: " + filter.words());
        }
    }

    /** A job that is unknown or has finished. */
    void absent(String job, @Nullable String step) {
        status = Math.max(status, Failure.GENERAL);
        if (verbosity >= 0) {
            error(step == null ? "job id " + job : "job step id " + job + "." + step, INVALID_ID);
        }
    }

    /** The same, where that is no error. */
    void nothingToCancel(String job, boolean finished) {
        if (verbosity > 0) {
            caller.complain("Terminating job " + job);
            error("job id " + job, finished ? "Job/step already completing or completed" : INVALID_ID);
        }
    }

    void noSuchStep(String job, String step) {
        fail(NO_STEP_STATUS, "job step id " + job, INVALID_ID + "; step " + step + " is not running");
    }

    void notRunning(String job, JobState state) {
        fail(NOT_NOW_STATUS, "job id " + job, NOT_NOW + "; it is " + state + ", and only a running job takes a signal");
    }

    void stoppedLocally(JobId job, String host) {
        caller.complain("job " + SlurmIds.shown(job) + " was told to stop on " + host
                + "; squeue shows its end once the spool can be written");
    }

    void refused(Refusal refusal, boolean ofSignal) {
        JobId job = refusal.job();
        Reason reason = refusal.reason();
        String id = job == null ? "" : SlurmIds.shown(job);
        if (reason instanceof Reason.More(long jobs, Reason like)) {
            id = "of " + jobs + " more jobs";
            reason = like;
        }
        String subject = id.isEmpty() ? "these jobs" : "job id " + id;
        switch (reason instanceof Reason.Broken(Rule rule) ? rule : null) {
            case NO_SUCH_JOB, JOB_FINISHED -> {
                if (ofSignal) {
                    absent(id, null);
                }
            }
            case NOT_OWNER ->
                fail(DENIED_STATUS, subject, "Access/permission denied; only its owner or an operator may");
            case SUSPENDED, TAKES_NO_SIGNAL -> fail(NOT_NOW_STATUS, subject, NOT_NOW + "; it is no longer running");
            case null, default -> fail(Failure.GENERAL, subject, Refusals.detail(Refusal.of(reason)));
        }
    }

    private void fail(int its, String subject, String why) {
        status = Math.max(status, its);
        error(subject, why);
    }

    private void error(String subject, String why) {
        SlurmSyntax.error(caller, "Kill job error on " + subject + ": " + why);
    }
}
