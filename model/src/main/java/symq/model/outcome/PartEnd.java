package symq.model.outcome;

import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.User;

/** How an attempt ended on one host. Once it is reported, no process of the attempt is left there. */
public sealed interface PartEnd {
    /**
     * The script is over, or a step before it has ended the job. On a job's other hosts, its tasks passed their share.
     *
     * @param status an {@link ExitStatus}
     * @param remark the limit on memory or processes that it passed, and what went wrong in staging, or in the site's prologue or epilogue
     * @param warned whether the script was still running when its warning signal or its grace came, so that its status may
     *     mean only that it has saved its work
     */
    record Exited(
            int status,
            Usage usage,
            int sessionId,
            @Nullable String remark,
            boolean warned) implements PartEnd {
        public Exited(int status, Usage usage, int sessionId, @Nullable String remark) {
            this(status, usage, sessionId, remark, false);
        }

        public List<Cause> causes() {
            return remark == null ? List.of() : List.of(new Cause.Reported(remark));
        }
    }

    /**
     * The script never started here, and never will.
     *
     * @param usage on a job's other hosts, that of its tasks
     * @param warned whether tasks here had the job's warning, or were ended by its grace. The script may have ended with
     *     them before its own host heard, and has then not done its work either
     */
    record Released(Usage usage, boolean warned) implements PartEnd {
        public Released(Usage usage) {
            this(usage, false);
        }
    }

    /** The script could not be started, so nothing of it ran. */
    record LaunchFailed(String reason, Fault fault) implements PartEnd {
        public static LaunchFailed noAccount(User owner) {
            return new LaunchFailed(
                    "this host has no account with uid %d (%s)".formatted(owner.uid(), owner.name()), Fault.NO_ACCOUNT);
        }
    }

    enum Fault {
        /** It has a bad path or program, say. */
        JOB,
        /** Any job would have failed so. */
        HOST,
        /** Nobody can tell whether the user is a stranger there or the name service is down, so neither is at fault. */
        NO_ACCOUNT
    }

    /**
     * The host restarted or ended the job, or the shepherd was killed: the script may have run, and has no status.
     *
     * @param wasCutShort whether the host ended processes that were at work, so that the job's own status proves nothing
     */
    record Lost(String reason, boolean wasCutShort) implements PartEnd {
        public Lost(String reason) {
            this(reason, false);
        }

        /** @param remark what went wrong in the steps that followed */
        public static Lost cutShort(@Nullable String remark) {
            String reason = "it was cut short by SIGTERM or SIGHUP, as at a shutdown or logout";
            return new Lost(remark == null ? reason : reason + "; " + remark, true);
        }
    }
}
