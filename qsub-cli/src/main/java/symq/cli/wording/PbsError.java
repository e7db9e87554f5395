package symq.cli.wording;

/** PBS's error numbers and messages. A command exits with the number modulo 256. */
public enum PbsError {
    UNKNOWN_JOB(15001, "Unknown Job Id"),
    UNAUTHORIZED(15007, "Unauthorized Request"),
    SYSTEM(15010, "System error"),
    ILLEGAL_VALUE(15014, "Illegal attribute or resource value"),
    RUNNING(15015, "Cannot modify attribute while job running"),
    BAD_STATE(15016, "Request invalid for state of job"),
    UNKNOWN_QUEUE(15018, "Unknown queue"),
    QUEUE_DISABLED(15021, "Queue is not enabled"),
    /** The site is no longer the one that the request was based on. */
    SITE_CHANGED(15016, "Site changed meanwhile"),
    EXPIRED(15033, "Request expired"),
    /** A job that the request names finished after the history was consulted, so the request is prepared again. */
    OVERTAKEN(15033, "Request overtaken"),
    UNKNOWN_RESOURCE(15035, "Unknown resource"),
    OVER_LIMIT(15036, "Job violates queue and/or server resource limits"),
    NOT_RERUNNABLE(15038, "job is not rerunnable"),
    /** A job that an alteration is to depend on has finished since the sender looked. */
    TARGET_FINISHED(15139, "Job has finished"),
    UNKNOWN_HOST(15062, "Unknown node"),
    /** Clients such as batchtools know this status and wording, and try again later. */
    TOO_MANY_JOBS(15076, "Maximum number of jobs already in queue"),
    UNKNOWN_RESERVATION(15084, "Unknown Reservation Id"),
    RESERVATION_REFUSED(15081, "Reservation refused"),
    JOB_FINISHED(15139, "Job has finished");

    private final int number;
    private final String message;

    PbsError(int number, String message) {
        this.number = number;
        this.message = message;
    }

    public int exitStatus() {
        return number % 256;
    }

    public String message() {
        return message;
    }

    record Worded(PbsError error, String detail) {
        Worded after(String opening) {
            return new Worded(error, opening + detail);
        }
    }

    Worded with(String detail) {
        return new Worded(this, detail);
    }
}
