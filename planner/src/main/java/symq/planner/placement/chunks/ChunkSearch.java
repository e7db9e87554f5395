package symq.planner.placement.chunks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import symq.model.resource.Chunk;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.planner.placement.free.HostOffer;

/** Gives each chunk to the first host that takes it, hardest chunk first, and backs up a bounded way at a dead end. */
final class ChunkSearch {
    /** Hosts tried after the first dead end. Packing unequal chunks is NP-hard, so the search has to give up. */
    private static final int RETRY_STEPS = 20_000;

    private static final Comparator<Chunk> PARTICULAR_FIRST = Comparator.comparing(
                    (Chunk chunk) -> chunk.host() == null)
            .thenComparing(chunk -> chunk.gpus() == 0 || chunk.gpuNeeds().isAny())
            .thenComparingLong(chunk ->
                    -Math.max(chunk.gpuNeeds().memoryBytes(), chunk.gpuNeeds().shareBytes()))
            .thenComparingInt(chunk -> -chunk.gpus())
            .thenComparing(chunk -> chunk.needs().features().isAny())
            .thenComparing(chunk -> chunk.amounts().declared().isEmpty());
    private static final Comparator<Chunk> WIDEST_FIRST = PARTICULAR_FIRST
            .thenComparingInt(chunk -> -chunk.processors())
            .thenComparingLong(chunk -> -chunk.memoryBytes());
    private static final Comparator<Chunk> HUNGRIEST_FIRST = PARTICULAR_FIRST
            .thenComparingLong(chunk -> -chunk.memoryBytes())
            .thenComparingInt(chunk -> -chunk.processors());

    private static final Comparator<Chunk> FEATURES_FIRST = Comparator.comparing(
                    (Chunk chunk) -> chunk.needs().features().isAny())
            .thenComparing(WIDEST_FIRST);

    private record Item(int number, Chunk chunk) {}

    private record Step(int host, List<FieldShare> shares) {}

    private final List<Item> items = new ArrayList<>();
    private final List<HostAllocator> hosts;
    private final List<Step> steps = new ArrayList<>();

    private ChunkSearch(Resources request, List<HostOffer> offers, Comparator<Chunk> order, Set<Features> spared) {
        for (Chunk chunk : request.chunks()) {
            for (int i = 0; i < chunk.count(); i++) {
                items.add(new Item(items.size(), chunk));
            }
        }
        items.sort(Comparator.comparing(Item::chunk, order));
        long wanted = request.processors();
        long gpus = request.gpus();
        hosts = offers.stream()
                .map(offer -> new HostAllocator(offer, request.arrangement(), wanted, gpus, spared))
                .toList();
    }

    /** @param offers in order of preference */
    static Optional<Allocation> allocate(Resources request, List<HostOffer> offers) {
        // Equal chunks fit as often on a host whatever the order, so for them the first dead end is final.
        if (request.chunks().size() == 1) {
            return new ChunkSearch(request, offers, WIDEST_FIRST, Set.of()).run(0);
        }
        return new ChunkSearch(request, offers, WIDEST_FIRST, Set.of())
                .run(RETRY_STEPS)
                .or(() -> new ChunkSearch(request, offers, HUNGRIEST_FIRST, Set.of()).run(RETRY_STEPS))
                .or(() -> sparingFeatures(request, offers));
    }

    /** The search backs up over hosts, not fields, so one chunk may have taken the only field that another could use. */
    private static Optional<Allocation> sparingFeatures(Resources request, List<HostOffer> offers) {
        Set<Features> needed =
                request.chunks().stream().map(chunk -> chunk.needs().features()).collect(Collectors.toSet());
        return needed.size() > 1
                        && offers.stream().anyMatch(offer -> offer.fields().size() > 1)
                ? new ChunkSearch(request, offers, FEATURES_FIRST, needed).run(RETRY_STEPS)
                : Optional.empty();
    }

    private Optional<Allocation> run(int retrySteps) {
        int retried = 0;
        int host = 0;
        while (steps.size() < items.size()) {
            if (host < hosts.size()) {
                retried += retried > 0 ? 1 : 0;
                host = tryOn(host);
            } else if (steps.isEmpty() || ++retried > retrySteps) {
                return Optional.empty();
            } else {
                Step last = steps.removeLast();
                hosts.get(last.host()).giveBack(last.shares());
                host = last.host() + 1;
            }
        }
        List<List<FieldShare>> chunks = new ArrayList<>(Collections.nCopies(items.size(), List.of()));
        for (int i = 0; i < items.size(); i++) {
            chunks.set(items.get(i).number(), steps.get(i).shares());
        }
        return Optional.of(new Allocation(chunks));
    }

    /** Offers the next chunk to a host, and returns the host to try after that. */
    private int tryOn(int host) {
        Chunk chunk = items.get(steps.size()).chunk();
        List<FieldShare> shares = hosts.get(host).take(chunk);
        if (shares.isEmpty()) {
            return host + 1;
        }
        steps.add(new Step(host, shares));
        // Equal chunks are interchangeable, so the next need not look at earlier hosts.
        return steps.size() < items.size() && items.get(steps.size()).chunk().equals(chunk) ? host : 0;
    }
}
