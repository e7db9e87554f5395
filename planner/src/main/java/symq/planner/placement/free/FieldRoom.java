package symq.planner.placement.free;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Field;

/** What other jobs have left of one field. Processors and GPUs are numbered within the host. */
public final class FieldRoom {
    private final Field field;
    private final BitSet busyProcessors = new BitSet(0);
    private final Map<Integer, BitSet> busySlots = new HashMap<>();
    private int freeProcessors;
    private Amounts freePooled;
    /** What its jobs hold beyond its pools, which a new site file has shrunk under them. */
    private Amounts overdraft = Amounts.NONE;

    private boolean empty = true;
    private boolean closed;

    public FieldRoom(Field field) {
        this.field = field;
        freeProcessors = field.processors();
        freePooled = field.pooled();
    }

    /** With no slot free on the GPUs that are out of service. */
    public static FieldRoom inService(Field field) {
        var room = new FieldRoom(field);
        for (int i = 0; i < field.gpus().size(); i++) {
            if (field.gpus().get(i).fault() != null) {
                var all = new BitSet();
                all.set(0, field.spec().gpuSlots());
                room.busySlots.put(field.firstGpu() + i, all);
            }
        }
        return room;
    }

    public FieldRoom copy() {
        var copy = new FieldRoom(field);
        copy.busyProcessors.or(busyProcessors);
        busySlots.forEach((device, slots) -> copy.busySlots.put(device, (BitSet) slots.clone()));
        copy.freeProcessors = freeProcessors;
        copy.freePooled = freePooled;
        copy.empty = empty;
        copy.closed = closed;
        return copy;
    }

    public Field field() {
        return field;
    }

    public int freeProcessors() {
        return closed ? 0 : freeProcessors;
    }

    public Amounts freePooled() {
        return freePooled;
    }

    public boolean isEmpty() {
        return empty;
    }

    public boolean goesWhole(Resources.Sharing sharing) {
        return field.spec().exclusive() || sharing != Resources.Sharing.SHARED;
    }

    public boolean isOpenTo(Resources.Sharing sharing) {
        return !closed && field.processors() > 0 && (empty || !goesWhole(sharing));
    }

    public int nextFreeProcessor(int from) {
        return busyProcessors.nextClearBit(from);
    }

    public int busySlots(int device) {
        BitSet busy = busySlots.get(device);
        return busy == null ? 0 : busy.cardinality();
    }

    /** The MIG instances, or else the whole cards, that have a free slot. */
    public List<Integer> openGpus(boolean instances) {
        return IntStream.range(field.firstGpu(), field.firstGpu() + field.gpus().size())
                .filter(device -> field.gpus().get(device - field.firstGpu()).migInstance() == instances)
                .filter(device -> busySlots(device) < field.spec().gpuSlots())
                .boxed()
                .toList();
    }

    /** How many jobs its least used GPU has. */
    public int gpuLoad() {
        int least = Integer.MAX_VALUE;
        for (int i = 0; i < field.gpus().size(); i++) {
            least = Math.min(least, busySlots(field.firstGpu() + i));
        }
        return least;
    }

    public int nextFreeSlot(int device, int from) {
        BitSet busy = busySlots.get(device);
        return busy == null ? from : busy.nextClearBit(from);
    }

    /** Whether the slice has a processor or a GPU here, whatever the field was called when it was placed. */
    public boolean overlaps(Slice slice) {
        return slice.processors().stream().anyMatch(field::hasProcessor)
                || slice.gpus().stream().anyMatch(gpu -> field.hasGpu(gpu.device()));
    }

    /** Takes the part of the slice that lies here, with so much of the pools. */
    public void hold(Slice slice, Amounts pooled) {
        for (int processor : slice.processors()) {
            if (field.hasProcessor(processor) && !busyProcessors.get(processor)) {
                busyProcessors.set(processor);
                freeProcessors--;
            }
        }
        for (Slice.GpuSlot gpu : slice.gpus()) {
            if (field.hasGpu(gpu.device())) {
                busySlots.computeIfAbsent(gpu.device(), _ -> new BitSet()).set(gpu.slot());
            }
        }
        if (!pooled.fitsIn(freePooled)) {
            overdraft = overdraft.plus(pooled.less(freePooled));
        }
        freePooled = freePooled.less(pooled);
        empty = false;
        closed |= slice.whole() || field.spec().exclusive();
    }

    /** Makes good, as far as it can, what another field's jobs hold beyond its pools. */
    public void cover(FieldRoom other) {
        Amounts lent = freePooled.min(other.overdraft);
        freePooled = freePooled.minus(lent);
        other.overdraft = other.overdraft.minus(lent);
        empty &= lent.none();
    }

    public boolean isOverdrawn() {
        return !overdraft.none();
    }

    public void close() {
        empty = false;
        closed = true;
    }
}
