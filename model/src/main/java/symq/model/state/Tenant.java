package symq.model.state;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import symq.model.job.Job;
import symq.model.resource.Resources;
import symq.model.resource.Slice;

/**
 * An attempt's share of one host. It repeats a few of the job's figures, because a planner reads every tenant of the site
 * and would otherwise spend its time following references.
 *
 * @param askedSeconds the job's walltime; 0 if it has none
 * @param width the processors that the whole job asked for
 * @param slices those on this host, which add up to {@code processors}, {@code gpus} and {@code memoryBytes}
 * @param whole whether it keeps others out of its fields
 */
public record Tenant(
        Job job,
        String host,
        int uid,
        long askedSeconds,
        long width,
        long startedMillis,
        List<Slice> slices,
        int processors,
        int gpus,
        long memoryBytes,
        boolean whole) {

    /** One for each host of the slices. */
    public static List<Tenant> of(Job job, List<Slice> slices, Instant started) {
        var byHost = new LinkedHashMap<String, List<Slice>>();
        slices.forEach(slice ->
                byHost.computeIfAbsent(slice.host(), _ -> new ArrayList<>()).add(slice));
        var tenants = new ArrayList<Tenant>(byHost.size());
        byHost.forEach((host, here) -> tenants.add(on(host, job, List.copyOf(here), started)));
        return tenants;
    }

    private static Tenant on(String host, Job job, List<Slice> slices, Instant started) {
        int processors = 0;
        long memory = 0;
        boolean whole = false;
        for (Slice slice : slices) {
            processors += slice.processors().size();
            memory += slice.memoryBytes();
            whole |= slice.whole();
        }
        Resources request = job.spec().resources();
        Duration walltime = request.walltime();
        return new Tenant(
                job,
                host,
                job.owner().uid(),
                walltime == null ? 0 : walltime.toSeconds(),
                request.processors(),
                started.toEpochMilli(),
                slices,
                processors,
                (int) Slice.slotsIn(slices),
                memory,
                whole);
    }
}
