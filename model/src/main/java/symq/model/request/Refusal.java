package symq.model.request;

import org.jspecify.annotations.Nullable;
import symq.model.JobId;

/**
 * Why a request, or its part about one job, was not carried out.
 *
 * @param job null if it is about the whole request
 */
public record Refusal(Reason reason, @Nullable JobId job) {
    /** The classes of format 1's refusals, for {@link Reason.Migrated}. */
    public enum Code {
        UNKNOWN_JOB,
        UNAUTHORIZED,
        SYSTEM,
        ILLEGAL_VALUE,
        RUNNING,
        BAD_STATE,
        UNKNOWN_QUEUE,
        QUEUE_DISABLED,
        SITE_CHANGED,
        EXPIRED,
        OVERTAKEN,
        UNKNOWN_RESOURCE,
        OVER_LIMIT,
        NOT_RERUNNABLE,
        TARGET_FINISHED,
        UNKNOWN_HOST,
        TOO_MANY_JOBS,
        UNKNOWN_RESERVATION,
        RESERVATION_REFUSED,
        JOB_FINISHED
    }

    public static Refusal of(Reason reason) {
        return new Refusal(reason, null);
    }

    public boolean is(Rule rule) {
        return reason instanceof Reason.Broken(Rule broken) && broken == rule;
    }

    /** Whether the request came too late to tell if it was applied once already. */
    public boolean expired() {
        return is(Rule.WAITED_TOO_LONG)
                || is(Rule.SUBMISSION_STALLED)
                || (reason instanceof Reason.Migrated old && old.code() == Code.EXPIRED);
    }
}
