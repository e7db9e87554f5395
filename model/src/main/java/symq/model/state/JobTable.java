package symq.model.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.PayloadRef;
import symq.model.resource.Amounts;

/** The live jobs, indexed so that neither planning nor orders has to look at jobs that do not concern it. */
record JobTable(
        TreePMap<JobId, Job> all,
        TreePMap<Integer, WaitingJobs> wantingStart,
        TreePMap<String, HostTenants> byHost,
        TreePMap<JobId, Job> underWay,
        Amounts siteWideInUse,
        PMap<PayloadRef, Integer> payloadUsers,
        PMap<Integer, Integer> perOwner,
        DependencyIndex dependencies,
        PreemptionIndex preemptions) {
    static final JobTable EMPTY = of(List.of());

    /** Builds the large indexes in one go, which is several times faster than a job at a time. */
    static JobTable of(List<Job> jobs) {
        var all = new TreeMap<JobId, Job>();
        var wanting = new HashMap<Integer, List<Job>>();
        var payloadUsers = new TreeMap<PayloadRef, Integer>(JobTable::compare);
        var perOwner = new HashMap<Integer, Integer>();
        TreePMap<String, HostTenants> byHost = TreePMap.empty();
        TreePMap<JobId, Job> underWay = TreePMap.empty();
        Amounts siteWide = Amounts.NONE;
        DependencyIndex dependencies = DependencyIndex.NONE;
        PreemptionIndex preemptions = PreemptionIndex.NONE;
        for (Job job : jobs) {
            all.put(job.id(), job);
            if (job.wantsStart()) {
                wanting.computeIfAbsent(job.owner().uid(), _ -> new ArrayList<>())
                        .add(job);
            }
            if (job.attempt() != null) {
                byHost = moved(byHost, null, job);
                underWay = underWay.plus(job.id(), job);
                siteWide = siteWide.plus(siteWideOf(job));
                preemptions = preemptions.changed(null, job);
            }
            payloadUsers.merge(job.payload(), 1, Integer::sum);
            if (!job.id().isTask()) {
                perOwner.merge(job.owner().uid(), 1, Integer::sum);
            }
            dependencies = dependencies.changed(job.id(), null, job);
        }
        TreePMap<Integer, WaitingJobs> lines = TreePMap.empty();
        for (Map.Entry<Integer, List<Job>> own : wanting.entrySet()) {
            lines = lines.plus(own.getKey(), WaitingJobs.of(own.getValue()));
        }
        return new JobTable(
                TreePMap.fromSortedMap(all),
                lines,
                byHost,
                underWay,
                siteWide,
                TreePMap.fromSortedMap(payloadUsers),
                HashTreePMap.from(perOwner),
                dependencies,
                preemptions);
    }

    JobTable with(Job job) {
        return with(job, dependencies.changed(job.id(), all.get(job.id()), job));
    }

    /** For a job whose conditions are as before, but for those on these targets. */
    JobTable withConditionsOn(List<JobId> targets, Job job) {
        return with(job, dependencies.changedOn(job.id(), job, targets));
    }

    private JobTable with(Job job, DependencyIndex index) {
        Job before = all.get(job.id());
        return new JobTable(
                all.plus(job.id(), job),
                lined(job.owner().uid(), before, job),
                moved(byHost, before, job),
                job.attempt() == null ? underWay.minus(job.id()) : underWay.plus(job.id(), job),
                siteWideInUse.minus(siteWideOf(before)).plus(siteWideOf(job)),
                before != null ? payloadUsers : counted(payloadUsers, job.payload(), 1),
                before != null ? perOwner : owned(job, 1),
                index,
                preemptions.changed(before, job));
    }

    JobTable without(JobId id) {
        Job before = requireNonNull(all.get(id));
        return new JobTable(
                all.minus(id),
                lined(before.owner().uid(), before, null),
                moved(byHost, before, null),
                underWay.minus(id),
                siteWideInUse.minus(siteWideOf(before)),
                counted(payloadUsers, before.payload(), -1),
                owned(before, -1),
                dependencies.changed(id, before, null),
                preemptions.changed(before, null));
    }

    private TreePMap<Integer, WaitingJobs> lined(int uid, @Nullable Job before, @Nullable Job now) {
        WaitingJobs line = wantingStart.getOrDefault(uid, WaitingJobs.EMPTY);
        if (before != null && before.wantsStart()) {
            line = line.without(before);
        }
        if (now != null && now.wantsStart()) {
            line = line.with(now);
        }
        return line.isEmpty() ? wantingStart.minus(uid) : wantingStart.plus(uid, line);
    }

    private static Amounts siteWideOf(@Nullable Job job) {
        return job == null || job.attempt() == null
                ? Amounts.NONE
                : job.spec().resources().siteWide();
    }

    private PMap<Integer, Integer> owned(Job job, int change) {
        return job.id().isTask() ? perOwner : counted(perOwner, job.owner().uid(), change);
    }

    private static int compare(PayloadRef one, PayloadRef other) {
        int order = Long.compare(one.seen(), other.seen());
        order = order != 0 ? order : one.key().compareTo(other.key());
        return order != 0 ? order : one.digest().compareTo(other.digest());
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

    private static TreePMap<String, HostTenants> moved(
            TreePMap<String, HostTenants> byHost, @Nullable Job before, @Nullable Job now) {
        TreePMap<String, HostTenants> index = byHost;
        for (String host : hostsOf(before)) {
            HostTenants left = requireNonNull(index.get(host))
                    .without(requireNonNull(before).id());
            index = left.tenants().isEmpty() ? index.minus(host) : index.plus(host, left);
        }
        Attempt attempt = now == null ? null : now.attempt();
        if (now != null && attempt != null) {
            for (Tenant tenant : Tenant.of(now, attempt)) {
                index = index.plus(
                        tenant.host(),
                        index.getOrDefault(tenant.host(), HostTenants.NONE).with(tenant));
            }
        }
        return index;
    }
}
