package symq.planner.placement.free;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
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
    private final GpuRoom[] gpus;
    private int freeProcessors;
    /** Of its pools. More than they have, if a new site file has shrunk them under running jobs. */
    private final Tally held = new Tally();
    /** Null until it is asked for. */
    private @Nullable Amounts freePooled;

    private boolean empty = true;
    private boolean closed;

    /** With all of its GPUs, in service or not. */
    public FieldRoom(Field field) {
        this(field, gpusOf(field, _ -> true));
    }

    private FieldRoom(Field field, GpuRoom[] gpus) {
        this.field = field;
        this.gpus = gpus;
        freeProcessors = field.processors();
    }

    /** With no room on the GPUs that are failed, drained, or in use outside the queue. */
    public static FieldRoom inService(Field field) {
        return new FieldRoom(field, gpusOf(field, field::offersGpu));
    }

    private static GpuRoom[] gpusOf(Field field, IntPredicate offered) {
        var gpus = new GpuRoom[field.gpus().size()];
        for (int i = 0; i < gpus.length; i++) {
            int device = field.firstGpu() + i;
            gpus[i] = GpuRoom.empty(
                    device,
                    field.gpu(device),
                    offered.test(device) ? field.spec().gpuSlots() : 0);
        }
        return gpus;
    }

    public FieldRoom copy() {
        var copy = new FieldRoom(field, gpus.clone());
        copy.busyProcessors.or(busyProcessors);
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

    public List<GpuRoom> gpus() {
        return List.of(gpus);
    }

    public GpuRoom gpu(int device) {
        return gpus[device - field.firstGpu()];
    }

    /** How many of the GPU's slots a job cannot have. */
    public int busySlots(int device) {
        return field.spec().gpuSlots() - gpu(device).freeSlots();
    }

    /** The MIG instances, or else the whole cards, that have a free slot. */
    public List<Integer> openGpus(boolean instances) {
        return Stream.of(gpus)
                .filter(room -> room.gpu().migInstance() == instances && room.freeSlots() > 0)
                .map(GpuRoom::device)
                .toList();
    }

    /** How many jobs its least used GPU has. */
    public int gpuLoad() {
        int least = Integer.MAX_VALUE;
        for (GpuRoom room : gpus) {
            least = Math.min(least, busySlots(room.device()));
        }
        return least;
    }

    /** Whether none of the slice's processors is taken, and its GPUs have room for it. */
    public boolean hasFree(Slice slice) {
        return slice.processors().stream().noneMatch(busyProcessors::get)
                && slice.gpus().stream()
                        .allMatch(slot -> field.hasGpu(slot.device())
                                && gpu(slot.device()).hasFree(slot));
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
                gpus[gpu.device() - field.firstGpu()] = gpu(gpu.device()).with(gpu);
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
