package symq.planner.placement;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import symq.model.Limits;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;

/** Which hosts a job is tried on, and in what order: those without GPUs if it needs none, and one before many. */
final class HostChoice {
    private HostChoice() {}

    /** @param offers in site order */
    static Optional<Allotment> allot(Resources request, List<Offer> offers) {
        if (request.gpus() > 0) {
            List<Offer> byLoad = new ArrayList<>(offers);
            byLoad.sort(Comparator.comparingInt(Offer::gpuLoad));
            return onFewHosts(request, byLoad);
        }
        List<Offer> plain = offers.stream().filter(offer -> !offer.hasGpus()).toList();
        return onFewHosts(request, plain)
                .or(() -> plain.size() == offers.size() ? Optional.empty() : onFewHosts(request, offers));
    }

    /** Whether the host could take any of the job: all of it if it is packed, else one chunk. */
    static boolean isOfUse(Resources request, Offer offer) {
        if (request.arrangement() == Resources.Arrangement.PACK) {
            return onFewHosts(request, List.of(offer)).isPresent();
        }
        var host = new HostDraft(offer, request.arrangement(), 0);
        return request.chunks().stream().anyMatch(chunk -> !host.take(chunk).isEmpty());
    }

    private static Optional<Allotment> onFewHosts(Resources request, List<Offer> offers) {
        long chunks = request.chunkCount();
        long processors = request.processors();
        Amounts pooled = request.pooled();
        boolean scatter = request.arrangement() == Resources.Arrangement.SCATTER && chunks > 1;
        if (chunks > Limits.CHUNKS_PER_JOB
                || (scatter && chunks > offers.size())
                || processors > offers.stream().mapToLong(Offer::processors).sum()) {
            return Optional.empty();
        }
        for (Offer offer : offers) {
            if (!scatter && offer.processors() >= processors && pooled.fitsIn(offer.pooled())) {
                Optional<Allotment> onOne = ChunkSearch.allot(request, List.of(offer));
                if (onOne.isPresent()) {
                    return onOne;
                }
            }
        }
        if (chunks == 1 || request.arrangement() == Resources.Arrangement.PACK) {
            return Optional.empty();
        }
        boolean sparesGpus = request.gpus() == 0;
        List<Offer> ordered = new ArrayList<>(offers);
        ordered.sort(Comparator.comparing((Offer offer) -> sparesGpus && offer.hasGpus())
                .thenComparingLong(offer -> scatter ? 0 : -offer.processors()));
        return ChunkSearch.allot(request, ordered);
    }
}
