package symq.model.state;

import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.job.Application;
import symq.model.job.Demand;
import symq.model.job.Job;
import symq.model.job.JobId;

/**
 * Waiting jobs with equal keys are alike to every rule and planner, and start in the order submitted.
 *
 * @param failedOn the hosts that could not launch it
 * @param alone the id of a job that is a case of its own
 * @param hash of the rest, which a plan would otherwise work out thousands of times
 */
public record DemandKey(
        User owner,
        Demand demand,
        Set<String> failedOn,
        @Nullable JobId alone,
        int hash) {
    /** An application is alone, and so is any task, since it may be a component. */
    public static DemandKey of(Job job) {
        boolean alone = job.id().isTask() || job.kind() instanceof Application;
        return of(job.owner(), job.demand(), job.failedOn(), alone ? job.id() : null);
    }

    private static DemandKey of(User owner, Demand demand, Set<String> failedOn, @Nullable JobId alone) {
        return new DemandKey(owner, demand, failedOn, alone, Objects.hash(owner, demand, failedOn, alone));
    }

    /** For a job that is no component, once its start time has come. */
    public DemandKey whenDue() {
        return alone == null && demand.notBefore() == null
                ? this
                : of(owner, demand.with(due -> due.notBefore = null), failedOn, null);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
