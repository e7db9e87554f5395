package symq.planner.placement;

import java.util.ArrayList;
import java.util.List;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.planner.placement.chunks.ChunkPlacer;
import symq.planner.placement.free.FieldRoom;
import symq.planner.placement.free.HostOffer;

/** The most that waiting jobs of one request could hold of one host at once. */
record PeakDemand(long processors, Amounts pooled, boolean gpus) {
    /** @param alone whether there is one such job, and not any number */
    static PeakDemand of(Resources request, boolean alone, HostOffer idle) {
        long processors = 0;
        Amounts pooled = Amounts.NONE;
        boolean gpus = request.ranks() != null && request.gpus() > 0;
        for (Chunk chunk : request.chunks()) {
            if (!ChunkPlacer.fitsAlone(chunk, idle)) {
                continue;
            }
            long copies = alone ? chunk.count() : Integer.MAX_VALUE;
            copies = chunk.gpus() == 0 ? copies : Math.min(copies, placesFor(chunk, idle) / chunk.gpus());
            processors += Math.min(idle.processors(), copies * chunk.processors());
            pooled = pooled.plus(chunk.amounts().pooled().times(copies));
            gpus |= chunk.gpus() > 0;
        }
        return new PeakDemand(processors, pooled, gpus);
    }

    private static long placesFor(Chunk chunk, HostOffer idle) {
        long share = chunk.gpuNeeds().shareBytes();
        return idle.openGpus(chunk).stream()
                .mapToLong(gpu -> share > 0 ? gpu.freeBytes() / share : gpu.freeSlots())
                .sum();
    }

    /** So much of what is free in the field, or all of it if that is less. */
    Slice from(FieldRoom room, boolean whole) {
        Field field = room.field();
        List<Integer> taken = new ArrayList<>();
        while (taken.size() < Math.min(processors, room.freeProcessors())) {
            taken.add(room.nextFreeProcessor(taken.isEmpty() ? field.firstProcessor() : taken.getLast() + 1));
        }
        List<Slice.GpuSlot> slots = gpus ? Footprint.slotsOf(field).toList() : List.of();
        return new Slice(0, field.host(), field.name(), taken, pooled.min(room.freePooled()), slots, whole);
    }
}
