package symq.model.rule;

import symq.model.resource.Misfit.Quantity;

/**
 * One figure of a queue's or a mode's limits.
 *
 * @param setBy the name of the queue or mode
 * @param most of a resource, or of {@link #JOBS}
 */
public record Limit(Scope scope, String setBy, Quantity most) {
    /** Stands where a resource's name would, and cannot be one. */
    public static final String JOBS = "running jobs";

    public enum Scope {
        USER_IN_QUEUE,
        ALL_IN_QUEUE,
        USER_IN_MODE,
        JOB_IN_MODE
    }
}
