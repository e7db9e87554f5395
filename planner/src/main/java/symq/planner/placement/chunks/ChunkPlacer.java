package symq.planner.placement.chunks;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import symq.model.Limits;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.planner.placement.free.FieldRoom;
import symq.planner.placement.free.HostOffer;

/** Places a request's chunks. It tries hosts without GPUs first if the job needs none, and one host before many. */
public final class ChunkPlacer {
    private ChunkPlacer() {}

    /** Whether {@link #place} would succeed. */
    public static boolean fits(Resources request, List<HostOffer> offers) {
        return allocate(request, offers).isPresent();
    }

    /**
     * @param offers in site order
     * @param fieldsOn all of a host's, open to the request or not
     */
    public static Optional<List<Slice>> place(
            Resources request, List<HostOffer> offers, Function<String, List<FieldRoom>> fieldsOn) {
        // The search for unequal chunks gives up, and must not do so only because the hosts came in another order.
        List<HostOffer> preferred = request.gpus() == 0 ? offers : GpuPreference.bestFirst(request, offers);
        return allocate(request, preferred)
                .or(() -> preferred.equals(offers) ? Optional.empty() : allocate(request, offers))
                .map(first -> WholeFieldSearch.fewest(request, offers, first).slices(request.sharing(), fieldsOn));
    }

    /** Whether the chunk fits the host, with none of the job's others there. */
    public static boolean fitsAlone(Chunk chunk, HostOffer offer) {
        return !new HostAllocator(offer, Resources.Arrangement.FREE, 0, 0, Set.of())
                .take(chunk)
                .isEmpty();
    }

    static Optional<Allocation> allocate(Resources request, List<HostOffer> offers) {
        if (request.hasGpuShare()) {
            return onFewHosts(request, offers);
        }
        if (request.gpus() > 0) {
            List<HostOffer> byLoad = new ArrayList<>(offers);
            byLoad.sort(Comparator.comparingInt(HostOffer::gpuLoad));
            return onFewHosts(request, byLoad);
        }
        List<HostOffer> plain =
                offers.stream().filter(offer -> !offer.hasGpus()).toList();
        return onFewHosts(request, plain)
                .or(() -> plain.size() == offers.size() ? Optional.empty() : onFewHosts(request, offers));
    }

    /** Whether the host could take any of the job: all of it if it is packed, else one chunk. */
    public static boolean isOfUse(Resources request, HostOffer offer) {
        if (request.arrangement() == Resources.Arrangement.PACK) {
            return onFewHosts(request, List.of(offer)).isPresent();
        }
        return request.chunks().stream().anyMatch(chunk -> fitsAlone(chunk, offer));
    }

    private static Optional<Allocation> onFewHosts(Resources request, List<HostOffer> offers) {
        long chunks = request.chunkCount();
        long processors = request.processors();
        Amounts pooled = request.pooled();
        boolean scatter = request.arrangement() == Resources.Arrangement.SCATTER && chunks > 1;
        if (chunks > Limits.CHUNKS_PER_JOB
                || (scatter && chunks > offers.size())
                || processors > offers.stream().mapToLong(HostOffer::processors).sum()) {
            return Optional.empty();
        }
        for (HostOffer offer : offers) {
            if (!scatter && offer.processors() >= processors && pooled.fitsIn(offer.pooled())) {
                Optional<Allocation> onOne = ChunkSearch.allocate(request, List.of(offer));
                if (onOne.isPresent()) {
                    return onOne;
                }
            }
        }
        if (chunks == 1 || request.arrangement() == Resources.Arrangement.PACK) {
            return Optional.empty();
        }
        boolean sparesGpus = request.gpus() == 0;
        List<HostOffer> ordered = new ArrayList<>(offers);
        ordered.sort(Comparator.comparing((HostOffer offer) -> sparesGpus && offer.hasGpus())
                .thenComparingLong(offer -> scatter ? 0 : -offer.processors()));
        return ChunkSearch.allocate(request, ordered);
    }
}
