package symq.model;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.PayloadRef;

/** The live jobs, indexed so that neither planning nor orders has to look at jobs that do not concern it. */
record JobTable(
        TreePMap<JobId, Job> all,
        TreePMap<Integer, TreePMap<JobId, Job>> wantingStart,
        TreePMap<String, Tenancy> byHost,
        TreePMap<JobId, Job> underWay,
        PMap<PayloadRef, Integer> payloadUsers,
        PMap<Integer, Integer> perOwner,
        Ties ties) {

    static final JobTable EMPTY = new JobTable(
            TreePMap.empty(),
            TreePMap.empty(),
            TreePMap.empty(),
            TreePMap.empty(),
            HashTreePMap.empty(),
            HashTreePMap.empty(),
            Ties.NONE);

    JobTable with(Job job) {
        return new JobTable(
                all.plus(job.id(), job),
                lined(job, job.wantsStart()),
                moved(job.id(), job),
                job.attempt() == null ? underWay.minus(job.id()) : underWay.plus(job.id(), job),
                all.containsKey(job.id()) ? payloadUsers : counted(payloadUsers, job.payload(), 1),
                all.containsKey(job.id()) ? perOwner : owned(job, 1),
                ties.changed(job.id(), all.get(job.id()), job));
    }

    JobTable without(JobId id) {
        return new JobTable(
                all.minus(id),
                lined(requireNonNull(all.get(id)), false),
                moved(id, null),
                underWay.minus(id),
                counted(payloadUsers, requireNonNull(all.get(id)).payload(), -1),
                owned(requireNonNull(all.get(id)), -1),
                ties.changed(id, all.get(id), null));
    }

    private TreePMap<Integer, TreePMap<JobId, Job>> lined(Job job, boolean inLine) {
        int uid = job.owner().uid();
        TreePMap<JobId, Job> before = wantingStart.getOrDefault(uid, TreePMap.empty());
        TreePMap<JobId, Job> after = inLine ? before.plus(job.id(), job) : before.minus(job.id());
        return after.isEmpty() ? wantingStart.minus(uid) : wantingStart.plus(uid, after);
    }

    private PMap<Integer, Integer> owned(Job job, int change) {
        return job.id().isTask() ? perOwner : counted(perOwner, job.owner().uid(), change);
    }

    private static <K> PMap<K, Integer> counted(PMap<K, Integer> counts, K key, int change) {
        int count = counts.getOrDefault(key, 0) + change;
        return count == 0 ? counts.minus(key) : counts.plus(key, count);
    }

    static List<String> hostsOf(@Nullable Job job) {
        Attempt attempt = job == null ? null : job.attempt();
        return attempt == null
                ? List.of()
                : attempt.parts().stream().map(Attempt.Part::host).toList();
    }

    private TreePMap<String, Tenancy> moved(JobId id, @Nullable Job now) {
        TreePMap<String, Tenancy> index = byHost;
        for (String host : hostsOf(all.get(id))) {
            Tenancy left = requireNonNull(index.get(host)).without(id);
            index = left.tenants().isEmpty() ? index.minus(host) : index.plus(host, left);
        }
        Attempt attempt = now == null ? null : now.attempt();
        if (now != null && attempt != null) {
            for (Tenant tenant : Tenant.of(now, attempt.slices(), attempt.started())) {
                index = index.plus(
                        tenant.host(),
                        index.getOrDefault(tenant.host(), Tenancy.NONE).with(tenant));
            }
        }
        return index;
    }
}
