package symq.model.request;

/** The reasons for a refusal that need no data. Numbers are those of {@link symq.model.Limits}. */
public enum Rule {
    // Of any request
    WAITED_TOO_LONG,
    UNREADABLE,
    UNDECIDABLE,
    TOO_MANY_JOBS_NAMED,

    // Of a submission
    SUBMISSION_STALLED,
    NO_JOBS_AS_ROOT,
    RUN_FILE_PLACES_ITSELF,
    INTERACTIVE_NOT_RERUNNABLE,
    RECURRING_STANDS_ALONE,
    TOO_MANY_RECURRING,
    NO_FIRING_LEFT,
    RESERVATION_IN_LIST,
    PREEMPTIBLE_MUST_RERUN,
    CONTINUED_MUST_RERUN,
    RETRIED_MUST_RERUN,
    GPU_SHARE_NOT_EXCLUSIVE,
    GPU_SHARE_NOT_RESERVED,
    PREEMPTIBLE_IN_RESERVATION,

    // Of a request about a job
    NO_SUCH_JOB,
    JOB_FINISHED,
    NOT_OWNER,
    NOT_RUNNING,
    NOT_SUSPENDED,
    MAKING_WAY,
    SUSPENDED,
    ENDING,
    NOT_RERUNNABLE,
    TOO_MANY_REQUEUES,
    TAKES_NO_SIGNAL,
    TOO_MANY_SIGNALS,
    HAS_NO_RANKS,
    OPERATORS_HOLD,
    HOLDS_ARE_THE_ARRAYS,
    TASKS_OUT_OF_RANGE,
    TOO_MANY_RANGES,
    OPERATORS_HIDE_OTHERS,
    HIDDEN_OUT_OF_RANGE,

    // Of an alteration
    ALTER_THE_ARRAY,
    NOT_AN_ARRAY,
    RUNNING_CANNOT_MOVE,
    TASKS_UNDER_WAY,
    APPLICATION_IS_FIXED,
    COMPONENT_IS_FIXED,
    RECURRING_CANNOT_WAIT,
    STARTED_CANNOT_WAIT,
    OPERATORS_RAISE_LIMITS,
    /** A job that continues has been warned, and its exit could no longer be told from one that only saved its work. */
    WARNED_TO_CONTINUE,
    WALLTIME_USED_UP,
    TOO_MANY_DEPENDENCIES,
    /** A job that it is to depend on has finished since the sender looked. */
    TARGET_FINISHED,

    // Of an operator's request
    /** The site is no longer the one that the request was based on. */
    SITE_CHANGED,
    COMMAND_TOO_LONG,
    COMMENT_TOO_LONG,
    BAD_PERIOD,
    BAD_NAME,
    NO_HOSTS_NAMED,
    TOO_MANY_USERS,
    TOO_MANY_RESERVATIONS,
    TOO_FEW_HOSTS_UP
}
