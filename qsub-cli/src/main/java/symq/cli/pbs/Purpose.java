package symq.cli.pbs;

/** What options are read for, where that changes what they may say. */
public enum Purpose {
    JOB,
    /** A job whose file gives its chunks. */
    RUN_FILE,
    ALTERATION,
    RESERVATION
}
