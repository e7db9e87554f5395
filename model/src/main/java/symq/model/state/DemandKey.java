package symq.model.state;

import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.User;
import symq.model.job.Application;
import symq.model.job.Demand;
import symq.model.job.Job;

/**
 * Waiting jobs with equal keys are alike to every rule and planner, and start in the order submitted.
 *
 * @param failedOn as {@link Job#failedOn}
 * @param preempted whether its last run ended to make way
 * @param alone the id of a job that is a case of its own
 * @param hash of the rest, which a plan would otherwise work out thousands of times
 */
public record DemandKey(
        User owner,
        Demand demand,
        Set<String> failedOn,
        boolean preempted,
        @Nullable JobId alone,
        int hash) {
    public static DemandKey of(Job job) {
        return of(job.owner(), job.demand(), job.failedOn(), job.wasJustPreempted(), idIfAlone(job));
    }

    /** Whether this is the job's key, which is quicker to see than to hash. */
    boolean isOf(Job job) {
        return owner.equals(job.owner())
                && demand.equals(job.demand())
                && failedOn.equals(job.failedOn())
                && preempted == job.wasJustPreempted()
                && Objects.equals(alone, idIfAlone(job));
    }

    /** An application is alone, and so is any task, since it may be a component. */
    private static @Nullable JobId idIfAlone(Job job) {
        return job.id().isTask() || job.kind() instanceof Application ? job.id() : null;
    }

    private static DemandKey of(
            User owner, Demand demand, Set<String> failedOn, boolean preempted, @Nullable JobId alone) {
        return new DemandKey(
                owner, demand, failedOn, preempted, alone, Objects.hash(owner, demand, failedOn, preempted, alone));
    }

    /** For a job that is no component, once its start time has come. */
    public DemandKey whenDue() {
        return alone == null && demand.notBefore() == null
                ? this
                : of(owner, demand.with(due -> due.notBefore = null), failedOn, preempted, null);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
