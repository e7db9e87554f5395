package symq.planner.placement.free;

import org.pcollections.HashTreePSet;
import org.pcollections.PSet;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Slice;
import symq.model.site.Hardware;

/**
 * What other jobs have left of one GPU. It has jobs in its field's slots, or shares of its memory, or neither. Only a view
 * that has a booking laid over what runs may have both, and then nothing is free.
 *
 * @param slots how many jobs it takes that are not shares; 0 if it is out of service
 * @param taken the numbers of the slots or shares that are held
 */
public record GpuRoom(int device, Hardware.Gpu gpu, int slots, PSet<Integer> taken, int busySlots, long sharedBytes) {
    static GpuRoom empty(int device, Hardware.Gpu gpu, int slots) {
        return new GpuRoom(device, gpu, slots, HashTreePSet.empty(), 0, 0);
    }

    public int freeSlots() {
        return sharedBytes > 0 ? 0 : Math.max(0, slots - busySlots);
    }

    /** What more shares could have. A MIG instance is a part already, and is not divided again. */
    public long freeBytes() {
        return slots == 0 || busySlots > 0 || gpu.migInstance() ? 0 : gpu.shareableBytes() - sharedBytes;
    }

    public boolean hasRoomFor(GpuNeeds needs) {
        return needs.isShare() ? needs.shareBytes() <= freeBytes() : freeSlots() > 0;
    }

    /** The lowest free slot, or a share with the lowest free number. */
    public Slice.GpuSlot next(GpuNeeds needs) {
        int number = 0;
        while (taken.contains(number)) {
            number++;
        }
        return new Slice.GpuSlot(device, number, needs.shareBytes(), needs.isShare() ? gpu.memoryBytes() : 0);
    }

    boolean hasFree(Slice.GpuSlot slot) {
        return !taken.contains(slot.slot())
                && (slot.isShare() ? slot.shareBytes() <= freeBytes() : slots > 0 && sharedBytes == 0);
    }

    /** A slot may be named twice, as by a reservation and by its job, and is taken once. */
    public GpuRoom with(Slice.GpuSlot slot) {
        int busy = slot.isShare() || (sharedBytes == 0 && taken.contains(slot.slot())) ? busySlots : busySlots + 1;
        return new GpuRoom(device, gpu, slots, taken.plus(slot.slot()), busy, sharedBytes + slot.shareBytes());
    }

    /** Undoes {@link #with} for a slot that {@link #next} gave. */
    public GpuRoom without(Slice.GpuSlot slot) {
        return new GpuRoom(
                device,
                gpu,
                slots,
                taken.minus(slot.slot()),
                busySlots - (slot.isShare() ? 0 : 1),
                sharedBytes - slot.shareBytes());
    }
}
