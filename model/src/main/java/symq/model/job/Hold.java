package symq.model.job;

/** Who holds a job. Only operators set or release the last two. */
public enum Hold {
    USER,
    OPERATOR,
    SYSTEM
}
