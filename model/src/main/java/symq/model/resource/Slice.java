package symq.model.resource;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one chunk takes from one field.
 *
 * <p>Processors and GPUs are numbered within the host, not the field, so that a new site file may rename or redraw
 * fields under running jobs without giving a processor to two of them.
 *
 * @param chunk which of the job's chunks, counting each repetition from 0
 * @param pooled its memory, and the resources that the site counts by field
 * @param whole whether no other job may use the field
 */
public record Slice(
        int chunk,
        String host,
        String field,
        List<Integer> processors,
        Amounts pooled,
        List<GpuSlot> gpus,
        boolean whole) {

    /** One of the places that a GPU has for jobs. */
    public record GpuSlot(int device, int slot) {}

    public long memoryBytes() {
        return pooled.memoryBytes();
    }

    /** With its processors and GPU slots counted. */
    public Amounts amounts() {
        return new Amounts(processors.size(), pooled.memoryBytes(), gpus.size(), pooled.declared());
    }

    /** What a job keeps of it while it is suspended to make way. */
    public Slice withoutProcessors() {
        return new Slice(chunk, host, field, List.of(), pooled, gpus, false);
    }

    /** What such a job lends out. */
    public Slice onlyProcessors() {
        return new Slice(chunk, host, field, processors, Amounts.NONE, List.of(), whole);
    }

    /** In the order of their first slices. */
    public static Set<String> hostsOf(List<Slice> slices) {
        return slices.stream().map(Slice::host).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** What the slices hold of their fields' pools, in all. */
    public static Amounts pooledIn(Stream<Slice> slices) {
        return slices.map(Slice::pooled).reduce(Amounts.NONE, Amounts::plus);
    }

    /** How many GPU slots the slices hold. One that a run file's processes share counts once. */
    public static long slotsIn(List<Slice> slices) {
        return slices.stream()
                .flatMap(slice -> slice.gpus().stream().map(slot -> Map.entry(slice.host(), slot)))
                .distinct()
                .count();
    }
}
