package symq.planner.placement.free;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.resource.Tally;
import symq.model.site.Field;

/** What other jobs have left of one field. Processors and GPUs are numbered within the host. */
public final class FieldRoom {
    private final Field field;
    private final BitSet busyProcessors = new BitSet(0);
    private final Map<Integer, BitSet> busySlots;
    private int freeProcessors;
    /** Of its pools. More than they have, if a new site file has shrunk them under running jobs. */
    private final Tally held = new Tally();
    /** Null until it is asked for. */
    private @Nullable Amounts freePooled;

    private boolean empty = true;
    private boolean closed;

    public FieldRoom(Field field) {
        this.field = field;
        freeProcessors = field.processors();
        busySlots = field.gpus().isEmpty() ? Map.of() : new HashMap<>();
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
        copy.held.add(held.sum());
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
        if (freePooled == null) {
            freePooled = field.pooled().less(held.sum());
        }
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

    /** Whether none of the slice's processors and GPU slots is taken. */
    public boolean hasFree(Slice slice) {
        return slice.processors().stream().noneMatch(busyProcessors::get)
                && slice.gpus().stream().allMatch(gpu -> nextFreeSlot(gpu.device(), gpu.slot()) == gpu.slot());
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
        draw(pooled);
        empty = false;
        closed |= slice.whole() || field.spec().exclusive();
    }

    /** Makes good, as far as it can, what another field's jobs hold beyond its pools. */
    public void cover(FieldRoom other) {
        Amounts lent = freePooled().min(other.held.sum().less(other.field.pooled()));
        draw(lent);
        other.draw(Amounts.NONE.minus(lent));
        empty &= lent.none();
    }

    public boolean isOverdrawn() {
        Amounts all = held.sum();
        return !all.none() && !all.fitsIn(field.pooled());
    }

    public void close() {
        empty = false;
        closed = true;
    }

    private void draw(Amounts pooled) {
        held.add(pooled);
        freePooled = null;
    }
}
