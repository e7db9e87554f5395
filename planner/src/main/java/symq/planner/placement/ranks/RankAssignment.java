package symq.planner.placement.ranks;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.planner.placement.free.FieldRoom;
import symq.planner.placement.free.HostOffer;

/**
 * The fields that are open to a run file, and which of its processes go where so far. Mutable. Processors have their
 * physical numbers, and a field is known by its index here.
 */
final class RankAssignment {
    static final int NONE = -1;

    private final RankRequest processes;
    private final List<FieldRoom> fields;
    private final int[] firsts;
    private final BitSet withGpu;
    /** How many more processes each field has processors and pooled resources for. */
    private final int[] left;

    private final boolean instances;
    private final int[] processors;
    private final BitSet taken;
    private int unassigned;
    private int unassignedGpuTasks;

    RankAssignment(Resources request, RankRequest processes, List<HostOffer> offers) {
        Chunk each = request.chunks().getFirst();
        Amounts pooled = each.amounts().pooled();
        this.processes = processes;
        fields = offers.stream()
                .filter(offer -> each.host() == null || offer.host().equals(each.host()))
                .flatMap(offer -> offer.fields().stream())
                .sorted(Comparator.comparingInt(room -> room.field().firstPhysical()))
                .toList();
        firsts = fields.stream().mapToInt(room -> room.field().firstPhysical()).toArray();
        left = fields.stream()
                .mapToInt(room -> (int) Math.min(room.freeProcessors(), pooled.timesIn(room.freePooled())))
                .toArray();
        instances = offers.stream().anyMatch(offer -> offer.onInstances().contains(each));
        withGpu = new BitSet();
        for (int field = 0; field < left.length; field++) {
            withGpu.set(field, !openGpus(field).isEmpty());
        }
        processors = new int[processes.size()];
        Arrays.fill(processors, NONE);
        taken = new BitSet();
        unassigned = processes.size();
        unassignedGpuTasks = processes.gpuTasks();
    }

    RankAssignment(RankAssignment other) {
        processes = other.processes;
        fields = other.fields;
        firsts = other.firsts;
        instances = other.instances;
        withGpu = (BitSet) other.withGpu.clone();
        left = other.left.clone();
        processors = other.processors.clone();
        taken = (BitSet) other.taken.clone();
        unassigned = other.unassigned;
        unassignedGpuTasks = other.unassignedGpuTasks;
    }

    RankRequest processes() {
        return processes;
    }

    List<FieldRoom> fields() {
        return fields;
    }

    int left(int field) {
        return left[field];
    }

    boolean hasGpu(int field) {
        return withGpu.get(field);
    }

    /** {@link #NONE} while it has no processor. */
    int processorOf(int rank) {
        return processors[rank];
    }

    /** The processes that have no processor yet. */
    int unassigned() {
        return unassigned;
    }

    int unassignedGpuTasks() {
        return unassignedGpuTasks;
    }

    /** {@link #NONE} if the processor is in no open field. */
    int fieldOf(int processor) {
        int found = Arrays.binarySearch(firsts, processor);
        int field = found >= 0 ? found : -found - 2;
        return field >= 0
                        && processor - firsts[field] < fields.get(field).field().processors()
                ? field
                : NONE;
    }

    /** Whether any of the job's processes is in the field. */
    boolean isUsed(int field) {
        int first = taken.nextSetBit(firsts[field]);
        return first >= 0 && fieldOf(first) == field;
    }

    /** The field's first free processor from this one on, or {@link #NONE}. */
    int nextVacant(int field, int from) {
        FieldRoom room = fields.get(field);
        int shift = firsts[field] - room.field().firstProcessor();
        int end = firsts[field] + room.field().processors();
        for (int at = Math.max(from, firsts[field]); left[field] > 0 && at < end; at = taken.nextClearBit(at)) {
            at = room.nextFreeProcessor(at - shift) + shift;
            if (at < end && !taken.get(at)) {
                return at;
            }
        }
        return NONE;
    }

    IntStream vacant(int field) {
        return IntStream.iterate(nextVacant(field, 0), at -> at != NONE, at -> nextVacant(field, at + 1));
    }

    /** Every free processor, those beside no GPU first. */
    int[] vacant() {
        return IntStream.concat(IntStream.range(0, left.length).filter(field -> !withGpu.get(field)), withGpu.stream())
                .flatMap(this::vacant)
                .toArray();
    }

    boolean admits(int rank, int processor) {
        int field = fieldOf(processor);
        return field != NONE
                && !taken.get(processor)
                && nextVacant(field, processor) == processor
                && (withGpu.get(field) || !processes.needsGpu(rank));
    }

    /** The processor must admit it. */
    void assign(int rank, int processor) {
        processors[rank] = processor;
        taken.set(processor);
        left[fieldOf(processor)]--;
        unassigned--;
        unassignedGpuTasks -= processes.needsGpu(rank) ? 1 : 0;
    }

    void close(int field) {
        left[field] = 0;
    }

    void forgoGpus(int field) {
        withGpu.clear(field);
    }

    /** The room that would be over if all were assigned. Negative if they cannot be. */
    long spare() {
        return Arrays.stream(left).asLongStream().sum() - unassigned;
    }

    /** The same, of the fields with a GPU and the processes that need one. */
    long spareBesideGpus() {
        return withGpu.stream().mapToLong(field -> left[field]).sum() - unassignedGpuTasks;
    }

    boolean isEnough() {
        return spare() >= 0 && spareBesideGpus() >= 0;
    }

    /** The field's GPUs that have a free slot, of the kind that the job is to get. */
    List<Integer> openGpus(int field) {
        return fields.get(field).openGpus(instances);
    }
}
