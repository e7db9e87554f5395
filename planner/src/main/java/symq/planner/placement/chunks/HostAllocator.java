package symq.planner.placement.chunks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Features;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.planner.placement.free.FieldRoom;
import symq.planner.placement.free.GpuRoom;
import symq.planner.placement.free.HostOffer;

/** One host while a job's chunks are tried on it. Chooses the fields and GPUs of each chunk. */
final class HostAllocator {
    /** A field, less what the job's chunks have taken so far. */
    private static final class Remainder {
        final FieldRoom room;
        final GpuRoom[] gpus;
        /** How many of the job's conditions on features it meets; 0 unless such fields are being spared. */
        final int demand;

        int processors;
        Amounts pooled;
        int chunks;

        Remainder(FieldRoom room, Set<Features> spared) {
            demand = spared.isEmpty()
                    ? 0
                    : (int) spared.stream()
                            .filter(each -> each.metBy(room.field().features()))
                            .count();
            this.room = room;
            processors = room.freeProcessors();
            pooled = room.freePooled();
            gpus = room.gpus().toArray(GpuRoom[]::new);
        }
    }

    private record Gpu(Remainder field, Slice.GpuSlot slot) {}

    private final HostOffer offer;
    private final Resources.Arrangement arrangement;
    private final boolean sparing;
    private final List<Remainder> fields = new ArrayList<>();
    private long processors;
    private int chunks;
    private final long wantedGpus;

    /** Those that the job has here so far. */
    private final List<GpuRoom> heldGpus = new ArrayList<>();

    /**
     * @param wanted the processors of the whole job: a field that has as many comes first, and then the largest
     * @param wantedGpus those of the whole job, which are to be close if they come to be on this host
     * @param spared what the job's chunks need of features, if each chunk is to use up the fields that fewest others could
     *     use before it touches any more. That fits more, at the price of spreading chunks over more fields.
     */
    HostAllocator(
            HostOffer offer, Resources.Arrangement arrangement, long wanted, long wantedGpus, Set<Features> spared) {
        this.wantedGpus = wantedGpus;
        sparing = !spared.isEmpty();
        this.offer = offer;
        processors = offer.processors();
        this.arrangement = arrangement;
        offer.fields().forEach(room -> fields.add(new Remainder(room, spared)));
        if (fields.size() > 1) {
            fields.sort(Comparator.comparingInt((Remainder field) -> field.demand)
                    .thenComparingLong(field -> -Math.min(field.processors, wanted)));
        }
    }

    /** Takes one chunk, and returns its shares, those with processors first; none if it does not fit. */
    List<FieldShare> take(Chunk chunk) {
        if (chunk.processors() > processors
                || (chunks > 0 && arrangement == Resources.Arrangement.SCATTER)
                || (chunk.host() != null && !chunk.host().equals(offer.host()))
                || (chunk.gpus() > 0 && wouldMixKinds(chunk))) {
            return List.of();
        }
        List<Remainder> open = new ArrayList<>(fields);
        open.removeIf(field -> (field.chunks > 0 && arrangement == Resources.Arrangement.VSCATTER)
                || !chunk.mayUse(field.room.field()));
        List<Gpu> gpus = chunk.gpus() == 0 ? List.of() : gpusFor(chunk, open);
        List<Remainder> chosen = gpus.size() < chunk.gpus() ? List.of() : cover(chunk, gpus, open);
        if (chosen.isEmpty()) {
            return List.of();
        }
        List<FieldShare> shares = split(chunk, gpus, chosen);
        count(shares, 1);
        return shares;
    }

    void giveBack(List<FieldShare> shares) {
        count(shares, -1);
    }

    /** A job's GPUs on one host are one list for CUDA, which cannot use a MIG instance beside a whole card. */
    private boolean wouldMixKinds(Chunk chunk) {
        return !heldGpus.isEmpty()
                && heldGpus.getFirst().gpu().migInstance()
                        != offer.onInstances().contains(chunk);
    }

    /** None if there are too few. */
    private List<Gpu> gpusFor(Chunk chunk, List<Remainder> open) {
        GpuNeeds needs = chunk.gpuNeeds();
        var usable = new ArrayList<GpuRoom>();
        for (Remainder field : open) {
            for (GpuRoom gpu : field.gpus) {
                if (gpu.hasRoomFor(needs) && offer.suits(chunk, gpu.gpu())) {
                    usable.add(gpu);
                }
            }
        }
        if (usable.size() < chunk.gpus()) {
            return List.of();
        }
        Comparator<GpuRoom> order = Comparator.comparingInt((GpuRoom gpu) -> fieldOf(gpu.device()).demand)
                .thenComparing(GpuPreference.order(needs))
                .thenComparingInt(gpu -> -gpu.freeSlots());
        long toCome = arrangement == Resources.Arrangement.SCATTER
                ? 0
                : Math.max(0, wantedGpus - heldGpus.size() - chunk.gpus());
        return GpuPreference.choose(usable, order, chunk.gpus(), heldGpus, toCome).stream()
                .map(gpu -> new Gpu(fieldOf(gpu.device()), gpu.next(needs)))
                .toList();
    }

    private Remainder fieldOf(int device) {
        for (Remainder field : fields) {
            if (field.room.field().hasGpu(device)) {
                return field;
            }
        }
        throw new IllegalArgumentException("no GPU " + device);
    }

    /** The fields of the chunk's GPUs, and as few more as give it its processors and the rest; none if all do not. */
    private List<Remainder> cover(Chunk chunk, List<Gpu> gpus, List<Remainder> open) {
        Deque<Remainder> withGpus =
                new ArrayDeque<>(gpus.stream().map(Gpu::field).distinct().toList());
        List<Remainder> chosen = new ArrayList<>();
        int lackingProcessors = chunk.processors();
        Amounts lacking = chunk.amounts().pooled();
        while (chosen.isEmpty() || !withGpus.isEmpty() || lackingProcessors > 0 || !lacking.none()) {
            if (open.isEmpty()) {
                return List.of();
            }
            Remainder next = withGpus.isEmpty() ? best(open, lackingProcessors, lacking) : withGpus.remove();
            open.remove(next);
            chosen.add(next);
            lackingProcessors = Math.max(0, lackingProcessors - next.processors);
            lacking = lacking.fitsIn(next.pooled) ? Amounts.NONE : lacking.less(next.pooled);
        }
        return chosen;
    }

    /** The first field that has all that is lacking, or else the one that has most. */
    private Remainder best(List<Remainder> open, int lackingProcessors, Amounts lacking) {
        if (sparing && arrangement != Resources.Arrangement.VSCATTER) {
            return open.stream()
                    .filter(field -> (lackingProcessors > 0 && field.processors > 0)
                            || !lacking.min(field.pooled).none())
                    .findFirst()
                    .orElse(open.getFirst());
        }
        Remainder smallest = null;
        for (Remainder field : open) {
            if (field.processors >= lackingProcessors && lacking.fitsIn(field.pooled)) {
                // Only where each chunk has fields of its own is the rest of one lost to the others.
                if (arrangement != Resources.Arrangement.VSCATTER) {
                    return field;
                }
                smallest =
                        smallest == null || (field.demand == smallest.demand && field.processors < smallest.processors)
                                ? field
                                : smallest;
            }
        }
        if (smallest != null) {
            return smallest;
        }
        if (lackingProcessors > 0) {
            return Collections.max(open, Comparator.comparingInt(field -> field.processors));
        }
        String name = lacking.beyond(Amounts.NONE).getFirst();
        return Collections.max(open, Comparator.comparingLong(field -> field.pooled.get(name)));
    }

    /** What is pooled goes with the processors, and what a field cannot give comes from the others. */
    private List<FieldShare> split(Chunk chunk, List<Gpu> gpus, List<Remainder> chosen) {
        int[] taken = new int[chosen.size()];
        Amounts[] pooled = new Amounts[chosen.size()];
        Amounts asked = chunk.amounts().pooled();
        int processorsLeft = chunk.processors();
        Amounts left = asked;
        for (int i = 0; i < chosen.size(); i++) {
            taken[i] = Math.min(processorsLeft, chosen.get(i).processors);
            pooled[i] = chosen.size() == 1
                    ? asked
                    : sparing
                            ? Amounts.NONE
                            : asked.share(taken[i], Math.max(1, chunk.processors()))
                                    .min(chosen.get(i).pooled);
            processorsLeft -= taken[i];
            left = left.minus(pooled[i]);
        }
        List<FieldShare> shares = new ArrayList<>();
        for (int i = 0; i < chosen.size(); i++) {
            Remainder field = chosen.get(i);
            Amounts extra = left.none() ? left : left.min(field.pooled.minus(pooled[i]));
            left = left.minus(extra);
            List<Slice.GpuSlot> slots = gpus.stream()
                    .filter(gpu -> gpu.field().equals(field))
                    .map(Gpu::slot)
                    .sorted(Comparator.comparingInt(Slice.GpuSlot::device))
                    .toList();
            shares.add(new FieldShare(field.room, taken[i], pooled[i].plus(extra), slots));
        }
        shares.sort(Comparator.comparing(share -> share.processors() == 0));
        return shares;
    }

    private void count(List<FieldShare> shares, int sign) {
        chunks += sign;
        for (FieldShare share : shares) {
            processors -= (long) sign * share.processors();
            for (Remainder field : fields) {
                if (field.room.equals(share.room())) {
                    field.chunks += sign;
                    field.processors -= sign * share.processors();
                    field.pooled = field.pooled.minus(share.pooled().times(sign));
                    for (Slice.GpuSlot slot : share.gpus()) {
                        int index = slot.device() - field.room.field().firstGpu();
                        GpuRoom gpu = field.gpus[index];
                        field.gpus[index] = sign > 0 ? gpu.with(slot) : gpu.without(slot);
                        // Chunks are given back in the reverse of their order.
                        if (sign > 0) {
                            heldGpus.add(gpu);
                        } else {
                            heldGpus.removeLast();
                        }
                    }
                }
            }
        }
    }
}
