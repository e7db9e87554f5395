package symq.planner.rules;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;

/**
 * One kind of rule, for the length of one plan. It is made from the state and the time, and may be asked about thousands
 * of jobs, so making it and asking it must both be cheap, above all on a site that has no such rule.
 */
interface Gate {
    Verdict judge(Job job);

    /** The plan starts this job, which later verdicts must count. */
    default void started(Job job) {}

    /** When a verdict that it has given could change with no event. */
    default @Nullable Instant nextChange() {
        return null;
    }
}
