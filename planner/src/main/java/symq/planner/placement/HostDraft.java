package symq.planner.placement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;

/** One host while a job's chunks are tried on it. Chooses the fields and GPUs of each chunk. */
final class HostDraft {
    /** A field, less what the job's chunks have taken so far. */
    private static final class Left {
        final FieldRoom room;
        final int[] gpuUse;
        int processors;
        long memory;
        int chunks;

        Left(FieldRoom room) {
            this.room = room;
            processors = room.freeProcessors();
            memory = room.freeMemory();
            gpuUse = new int[room.field().gpus().size()];
            Arrays.setAll(gpuUse, i -> room.busySlots(room.field().firstGpu() + i));
        }
    }

    private record Gpu(Left field, int index) {
        int use() {
            return field.gpuUse[index];
        }

        int freeSlots() {
            return field.room.field().spec().gpuSlots() - use();
        }

        int device() {
            return field.room.field().firstGpu() + index;
        }
    }

    private final Offer offer;
    private final Resources.Arrangement arrangement;
    private final List<Left> fields = new ArrayList<>();
    private long processors;
    private int chunks;
    private int cards;
    private int instances;

    /** @param wanted the processors of the whole job: a field that has as many comes first, and then the largest */
    HostDraft(Offer offer, Resources.Arrangement arrangement, long wanted) {
        this.offer = offer;
        processors = offer.processors();
        this.arrangement = arrangement;
        offer.fields().forEach(room -> fields.add(new Left(room)));
        fields.sort(Comparator.comparingLong(field -> -Math.min(field.processors, wanted)));
    }

    /** Takes one chunk, and returns its shares, those with processors first; none if it does not fit. */
    List<Share> take(Chunk chunk) {
        if (chunk.processors() > processors
                || (chunks > 0 && arrangement == Resources.Arrangement.SCATTER)
                || (chunk.host() != null && !chunk.host().equals(offer.host()))
                || (chunk.gpus() > 0 && wouldMixKinds(chunk))) {
            return List.of();
        }
        List<Left> open = new ArrayList<>(fields);
        open.removeIf(field -> field.chunks > 0 && arrangement == Resources.Arrangement.VSCATTER);
        List<Gpu> gpus = chunk.gpus() == 0 ? List.of() : leastUsedGpus(chunk, open);
        List<Left> chosen = gpus.size() < chunk.gpus() ? List.of() : cover(chunk, gpus, open);
        if (chosen.isEmpty()) {
            return List.of();
        }
        List<Share> shares = split(chunk, gpus, chosen);
        count(shares, 1);
        return shares;
    }

    void giveBack(List<Share> shares) {
        count(shares, -1);
    }

    /** A job's GPUs on one host are one list for CUDA, which cannot use a MIG instance beside a whole card. */
    private boolean wouldMixKinds(Chunk chunk) {
        return (offer.onInstances().contains(chunk) ? cards : instances) > 0;
    }

    private List<Gpu> leastUsedGpus(Chunk chunk, List<Left> open) {
        return open.stream()
                .flatMap(field -> IntStream.range(0, field.gpuUse.length)
                        .filter(i ->
                                offer.suits(chunk, field.room.field().gpus().get(i)))
                        .mapToObj(i -> new Gpu(field, i)))
                .filter(gpu -> gpu.freeSlots() > 0)
                .sorted(Comparator.comparingInt(Gpu::use).thenComparingInt(gpu -> -gpu.freeSlots()))
                .limit(chunk.gpus())
                .toList();
    }

    /** The fields of the chunk's GPUs, and as few more as give it its processors and memory; none if all do not. */
    private List<Left> cover(Chunk chunk, List<Gpu> gpus, List<Left> open) {
        Deque<Left> withGpus =
                new ArrayDeque<>(gpus.stream().map(Gpu::field).distinct().toList());
        List<Left> chosen = new ArrayList<>();
        int lackingProcessors = chunk.processors();
        long lackingMemory = chunk.memoryBytes();
        while (chosen.isEmpty() || !withGpus.isEmpty() || lackingProcessors > 0 || lackingMemory > 0) {
            if (open.isEmpty()) {
                return List.of();
            }
            Left next = withGpus.isEmpty() ? best(open, lackingProcessors, lackingMemory) : withGpus.remove();
            open.remove(next);
            chosen.add(next);
            lackingProcessors = Math.max(0, lackingProcessors - next.processors);
            lackingMemory = Math.max(0, lackingMemory - next.memory);
        }
        return chosen;
    }

    /** The first field that has all that is lacking, or else the one that has most. */
    private Left best(List<Left> open, int lackingProcessors, long lackingMemory) {
        Left smallest = null;
        for (Left field : open) {
            if (field.processors >= lackingProcessors && field.memory >= lackingMemory) {
                // Only under vscatter is the rest of a field lost to the job's other chunks.
                if (arrangement != Resources.Arrangement.VSCATTER) {
                    return field;
                }
                smallest = smallest == null || field.processors < smallest.processors ? field : smallest;
            }
        }
        return smallest != null
                ? smallest
                : Collections.max(
                        open,
                        Comparator.comparingLong(field -> lackingProcessors > 0 ? field.processors : field.memory));
    }

    /** Memory goes with the processors, and what a pool cannot give comes from the others. */
    private static List<Share> split(Chunk chunk, List<Gpu> gpus, List<Left> chosen) {
        int[] taken = new int[chosen.size()];
        long[] memory = new long[chosen.size()];
        long memoryEach = chunk.processors() == 0 ? 0 : chunk.memoryBytes() / chunk.processors();
        int processorsLeft = chunk.processors();
        long memoryLeft = chunk.memoryBytes();
        for (int i = 0; i < chosen.size(); i++) {
            taken[i] = Math.min(processorsLeft, chosen.get(i).processors);
            memory[i] = Math.min(memoryEach * taken[i], chosen.get(i).memory);
            processorsLeft -= taken[i];
            memoryLeft -= memory[i];
        }
        List<Share> shares = new ArrayList<>();
        for (int i = 0; i < chosen.size(); i++) {
            Left field = chosen.get(i);
            long extra = Math.min(memoryLeft, field.memory - memory[i]);
            memoryLeft -= extra;
            List<Integer> devices = gpus.stream()
                    .filter(gpu -> gpu.field().equals(field))
                    .map(Gpu::device)
                    .sorted()
                    .toList();
            shares.add(new Share(field.room, taken[i], memory[i] + extra, devices));
        }
        shares.sort(Comparator.comparing(share -> share.processors() == 0));
        return shares;
    }

    private void count(List<Share> shares, int sign) {
        chunks += sign;
        for (Share share : shares) {
            processors -= (long) sign * share.processors();
            for (Left field : fields) {
                if (field.room.equals(share.room())) {
                    field.chunks += sign;
                    field.processors -= sign * share.processors();
                    field.memory -= sign * share.memoryBytes();
                    for (int device : share.devices()) {
                        int index = device - field.room.field().firstGpu();
                        field.gpuUse[index] += sign;
                        if (field.room.field().gpus().get(index).migInstance()) {
                            instances += sign;
                        } else {
                            cards += sign;
                        }
                    }
                }
            }
        }
    }
}
