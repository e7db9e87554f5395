package symq.model.request;

/** A part of a job, as a {@link Change} sets it and a {@link Reason} blames it. */
public enum Attribute {
    NAME,
    QUEUE,
    /** Its chunks, with all that they ask for, and how they are arranged. */
    ROOM,
    WALLTIME,
    CPU_TIME,
    /** Its amounts of what is counted over the whole site. */
    SITE_RESOURCES,
    FEATURES,
    HOSTS,
    EXCLUDED_HOSTS,
    OUTPUT,
    LABELS,
    /** When it is sent, and to whom. */
    MAIL,
    COMMENT,
    PROJECT,
    PRIORITY,
    RERUNNABLE,
    PREEMPTIBLE,
    CONTINUATIONS,
    RETRIES,
    /** Those that warn it of its end. */
    SIGNALS,
    START_TIME,
    HOLDS,
    DEPENDENCIES,
    ARRAY,
    APPLICATION,
    RECURRENCE,
    RUN_FILE,
    SUBMIT_DIRECTORY,
    WARNINGS,
    PROGRAM,
    DIRECTORY,
    VARIABLES,
    STAGING,
    SCRIPT_PATH,
    PROCESS_LIMITS;

    public boolean isTimeLimit() {
        return this == WALLTIME || this == CPU_TIME;
    }

    /** Any other is fixed while the job has an attempt. */
    public boolean changesWhileRunning() {
        return isTimeLimit() || this == HOLDS || this == NAME || this == COMMENT || this == MAIL || this == RETRIES;
    }
}
