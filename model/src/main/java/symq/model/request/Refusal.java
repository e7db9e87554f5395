package symq.model.request;

import org.jspecify.annotations.Nullable;
import symq.model.job.JobId;

/**
 * Why a request, or its part about one job, was not carried out.
 *
 * @param detail the cause and the remedy, to follow the code's PBS wording; may be empty
 */
public record Refusal(Code code, @Nullable JobId job, String detail) {
    public enum Code {
        UNKNOWN_JOB,
        UNAUTHORIZED,
        SYSTEM,
        ILLEGAL_VALUE,
        RUNNING,
        BAD_STATE,
        UNKNOWN_QUEUE,
        QUEUE_DISABLED,
        /** The site is no longer the one that the request was based on. */
        SITE_CHANGED,
        EXPIRED,
        /** A job that the request names finished after the history was consulted, so the request is prepared again. */
        OVERTAKEN,
        UNKNOWN_RESOURCE,
        OVER_LIMIT,
        NOT_RERUNNABLE,
        /** A job that an alteration is to depend on has finished since the sender looked. */
        TARGET_FINISHED,
        UNKNOWN_HOST,
        /** Clients such as batchtools know this status and wording, and try again later. */
        TOO_MANY_JOBS,
        UNKNOWN_RESERVATION,
        RESERVATION_REFUSED,
        JOB_FINISHED
    }

    public static Refusal of(Code code, String detail) {
        return new Refusal(code, null, detail);
    }
}
