package symq.model.site;

/** How the planner orders the jobs that may start. */
public enum Policy {
    FIFO,
    EASY,
    FAIR
}
