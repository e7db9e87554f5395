package symq.model.state;

import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;
import symq.model.JobId;
import symq.model.job.Job;

/**
 * Spares a plan a look at every running job, on a site where none can give way.
 *
 * @param preemptible how many jobs under way were submitted as preemptible
 * @param suspended those that have lent out their processors
 */
record PreemptionIndex(int preemptible, TreePMap<JobId, Job> suspended) {
    static final PreemptionIndex NONE = new PreemptionIndex(0, TreePMap.empty());

    PreemptionIndex changed(@Nullable Job before, @Nullable Job now) {
        TreePMap<JobId, Job> others = before != null && lends(before) ? suspended.minus(before.id()) : suspended;
        return new PreemptionIndex(
                preemptible - countOf(before) + countOf(now),
                now != null && lends(now) ? others.plus(now.id(), now) : others);
    }

    private static int countOf(@Nullable Job job) {
        return job != null && job.attempt() != null && job.demand().preemptible() ? 1 : 0;
    }

    private static boolean lends(Job job) {
        return job.attempt() != null && job.attempt().lendsProcessors();
    }
}
