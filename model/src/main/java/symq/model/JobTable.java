package symq.model;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.PayloadRef;
import symq.model.job.Slice;

/** The live jobs, indexed so that neither planning nor orders has to look at jobs that do not concern it. */
record JobTable(
        TreePMap<JobId, Job> all,
        TreePMap<Integer, TreePMap<JobId, Job>> wantingStart,
        TreePMap<String, TreePSet<JobId>> byHost,
        TreePMap<JobId, Job> underWay,
        PMap<PayloadRef, Integer> payloadUsers,
        Ties ties,
        TreePMap<String, Integer> busy) {

    static final JobTable EMPTY = new JobTable(
            TreePMap.empty(),
            TreePMap.empty(),
            TreePMap.empty(),
            TreePMap.empty(),
            HashTreePMap.empty(),
            Ties.NONE,
            TreePMap.empty());

    JobTable with(Job job) {
        return new JobTable(
                all.plus(job.id(), job),
                lined(job, job.wantsStart()),
                moved(job.id(), hostsOf(job)),
                job.attempt() == null ? underWay.minus(job.id()) : underWay.plus(job.id(), job),
                all.containsKey(job.id()) ? payloadUsers : counted(job, 1),
                ties.changed(job.id(), all.get(job.id()), job),
                recounted(job.id(), slicesOf(job)));
    }

    JobTable without(JobId id) {
        return new JobTable(
                all.minus(id),
                lined(requireNonNull(all.get(id)), false),
                moved(id, List.of()),
                underWay.minus(id),
                counted(requireNonNull(all.get(id)), -1),
                ties.changed(id, all.get(id), null),
                recounted(id, List.of()));
    }

    private TreePMap<Integer, TreePMap<JobId, Job>> lined(Job job, boolean inLine) {
        int uid = job.owner().uid();
        TreePMap<JobId, Job> before = wantingStart.getOrDefault(uid, TreePMap.empty());
        TreePMap<JobId, Job> after = inLine ? before.plus(job.id(), job) : before.minus(job.id());
        return after.isEmpty() ? wantingStart.minus(uid) : wantingStart.plus(uid, after);
    }

    private PMap<PayloadRef, Integer> counted(Job job, int change) {
        int users = payloadUsers.getOrDefault(job.payload(), 0) + change;
        return users == 0 ? payloadUsers.minus(job.payload()) : payloadUsers.plus(job.payload(), users);
    }

    private TreePMap<String, Integer> recounted(JobId id, List<Slice> now) {
        List<Slice> before = slicesOf(all.get(id));
        if (before.equals(now)) {
            return busy;
        }
        TreePMap<String, Integer> counts = busy;
        for (Slice slice : before) {
            counts = counts.plus(
                    slice.host(),
                    counts.getOrDefault(slice.host(), 0) - slice.processors().size());
        }
        for (Slice slice : now) {
            counts = counts.plus(
                    slice.host(),
                    counts.getOrDefault(slice.host(), 0) + slice.processors().size());
        }
        return counts;
    }

    private static List<Slice> slicesOf(@Nullable Job job) {
        Attempt attempt = job == null ? null : job.attempt();
        return attempt == null ? List.of() : attempt.slices();
    }

    static List<String> hostsOf(@Nullable Job job) {
        Attempt attempt = job == null ? null : job.attempt();
        return attempt == null
                ? List.of()
                : attempt.parts().stream().map(Attempt.Part::host).toList();
    }

    private TreePMap<String, TreePSet<JobId>> moved(JobId id, List<String> to) {
        List<String> from = hostsOf(all.get(id));
        if (from.equals(to)) {
            return byHost;
        }
        TreePMap<String, TreePSet<JobId>> index = byHost;
        for (String host : from) {
            TreePSet<JobId> left = requireNonNull(index.get(host)).minus(id);
            index = left.isEmpty() ? index.minus(host) : index.plus(host, left);
        }
        for (String host : to) {
            index = index.plus(host, index.getOrDefault(host, TreePSet.empty()).plus(id));
        }
        return index;
    }
}
