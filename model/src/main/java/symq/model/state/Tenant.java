package symq.model.state;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;

/**
 * An attempt's share of one host. It repeats a few of the job's figures, because a planner reads every tenant of the site
 * and would otherwise spend its time following references.
 *
 * @param askedSeconds the job's walltime; 0 if it has none
 * @param hosts how many the whole attempt is on
 * @param slices those on this host
 * @param amounts what they add up to, with GPUs counted in slots, of which a share takes none. A job's first tenant has
 *     its site-wide resources too, so that a sum over tenants counts them once.
 * @param gpus its slots, and its shares as parts of their cards
 * @param whole whether it keeps others out of its fields
 */
public record Tenant(
        Job job,
        String host,
        int uid,
        int hosts,
        long askedSeconds,
        long startedMillis,
        List<Slice> slices,
        int processors,
        Amounts amounts,
        double gpus,
        boolean whole,
        Standing standing) {

    public enum Standing {
        STAYS,
        /** It is in its grace, or is being ended. */
        LEAVES,
        /** It is suspended to make way, and its slices are without their processors. */
        LENDS
    }

    /** Of a current attempt. Its start counts as later by the time for which it has lent out its processors. */
    public static List<Tenant> of(Job job, Attempt attempt) {
        Instant started = attempt.countedStart();
        Standing standing = attempt.inGrace() || attempt.ending() ? Standing.LEAVES : Standing.STAYS;
        List<Tenant> tenants = of(job, attempt.slices(), started, standing);
        return attempt.lendsProcessors() ? tenants.stream().map(Tenant::lending).toList() : tenants;
    }

    /** One for each host of the slices. */
    public static List<Tenant> of(Job job, List<Slice> slices, Instant started) {
        return of(job, slices, started, Standing.STAYS);
    }

    /** As it is once it has lent out its processors. */
    public Tenant lending() {
        return new Tenant(
                job,
                host,
                uid,
                hosts,
                askedSeconds,
                startedMillis,
                slices.stream().map(Slice::withoutProcessors).toList(),
                0,
                amounts.with(Amounts.PROCESSORS, 0),
                gpus,
                false,
                Standing.LENDS);
    }

    private static List<Tenant> of(Job job, List<Slice> slices, Instant started, Standing standing) {
        var byHost = new LinkedHashMap<String, List<Slice>>();
        slices.forEach(slice ->
                byHost.computeIfAbsent(slice.host(), _ -> new ArrayList<>()).add(slice));
        var tenants = new ArrayList<Tenant>(byHost.size());
        byHost.forEach((host, here) ->
                tenants.add(on(host, job, List.copyOf(here), started, byHost.size(), tenants.isEmpty(), standing)));
        return tenants;
    }

    private static Tenant on(
            String host, Job job, List<Slice> slices, Instant started, int hosts, boolean first, Standing standing) {
        Resources request = job.spec().resources();
        int processors = 0;
        Amounts pooled = first ? request.siteWide() : Amounts.NONE;
        boolean whole = false;
        int shares = 0;
        for (Slice slice : slices) {
            processors += slice.processors().size();
            pooled = pooled.plus(slice.pooled());
            whole |= slice.whole();
            for (Slice.GpuSlot slot : slice.gpus()) {
                shares += slot.isShare() ? 1 : 0;
            }
        }
        long slots = Slice.slotsIn(slices) - shares;
        Duration walltime = request.walltime();
        return new Tenant(
                job,
                host,
                job.owner().uid(),
                hosts,
                walltime == null ? 0 : walltime.toSeconds(),
                started.toEpochMilli(),
                slices,
                processors,
                new Amounts(processors, pooled.memoryBytes(), slots, pooled.declared()),
                shares == 0 ? (double) slots : Slice.gpusIn(slices),
                whole,
                standing);
    }
}
