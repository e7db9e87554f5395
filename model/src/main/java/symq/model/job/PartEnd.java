package symq.model.job;

import org.jspecify.annotations.Nullable;
import symq.model.User;

/** How an attempt ended on one host. Once it is reported, no process of the attempt is left there. */
public sealed interface PartEnd {
    /**
     * The script is over, or a step before it has ended the job. On a job's other hosts, its tasks passed their share.
     *
     * @param status an {@link ExitStatus}
     * @param remark the limit on memory or processes that it passed, and what went wrong in staging, or in the site's prologue or epilogue
     */
    record Exited(
            int status,
            Usage usage,
            int sessionId,
            @Nullable String remark) implements PartEnd {

        /** Any remark of its own after this one, which may be empty. */
        public String remarkAfter(String first) {
            return remark == null ? first : first.isEmpty() ? remark : first + "; " + remark;
        }
    }

    /** The script never started here, and never will. On a job's other hosts, {@code usage} is that of its tasks. */
    record Released(Usage usage) implements PartEnd {}

    /**
     * The script could not be started, so nothing of it ran.
     *
     * @param hostAtFault whether any job would have failed so, as opposed to one with a bad path or program
     */
    record LaunchFailed(String reason, boolean hostAtFault) implements PartEnd {
        private static final String NO_ACCOUNT = "this host has no account with uid ";

        /** Nobody can tell whether the user is a stranger there or the name service is down, so neither is at fault. */
        public static LaunchFailed noAccount(User owner) {
            return new LaunchFailed("%s%d (%s)".formatted(NO_ACCOUNT, owner.uid(), owner.name()), false);
        }

        public boolean lacksAccount() {
            return reason.startsWith(NO_ACCOUNT);
        }
    }

    /** The host restarted or ended the job, or the shepherd was killed: the script may have run, and has no status. */
    record Lost(String reason) implements PartEnd {
        private static final String CUT_SHORT = "it was cut short by SIGTERM or SIGHUP, as at a shutdown or logout";

        /** @param remark what went wrong in the steps that followed */
        public static Lost cutShort(@Nullable String remark) {
            return new Lost(remark == null ? CUT_SHORT : CUT_SHORT + "; " + remark);
        }

        /** Whether the host ended processes that were at work, so that the job's own status proves nothing. */
        public boolean wasCutShort() {
            return reason.startsWith(CUT_SHORT);
        }
    }
}
