package symq.model.resource;

import java.util.Collection;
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

    /**
     * One of the places that a GPU has for jobs: one of its field's slots, or a share of its memory. A GPU never has both kinds
     * at once.
     *
     * @param slot for a share, a number that no other share of the GPU has
     * @param shareBytes 0 unless it is a share
     * @param cardBytes the memory of which that is a share
     */
    public record GpuSlot(int device, int slot, long shareBytes, long cardBytes) {
        public GpuSlot(int device, int slot) {
            this(device, slot, 0, 0);
        }

        public boolean isShare() {
            return shareBytes > 0;
        }

        /** How many GPUs it counts as in usage and budgets. */
        public double weight() {
            return isShare() ? (double) shareBytes / cardBytes : 1;
        }

        /** Whether the two cannot be held at once. Shares that add up to too much are not seen here. */
        public boolean excludes(GpuSlot other) {
            return device == other.device && (slot == other.slot || isShare() != other.isShare());
        }
    }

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

    /** How many GPU slots and shares the slices hold. A slot that several of a run file's processes have counts once. */
    public static long slotsIn(List<Slice> slices) {
        return distinctSlots(slices).count();
    }

    /** As {@link #slotsIn}, with a share counted as its part of the card. */
    public static double gpusIn(List<Slice> slices) {
        return distinctSlots(slices).mapToDouble(GpuSlot::weight).sum();
    }

    /** Each slot or share of each host once. */
    public static Stream<GpuSlot> distinctSlots(Collection<Slice> slices) {
        return slices.stream()
                .flatMap(slice -> slice.gpus().stream().map(slot -> Map.entry(slice.host(), slot)))
                .distinct()
                .map(Map.Entry::getValue);
    }
}
