package symq.planner.placement.chunks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import symq.model.resource.Chunk;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.planner.placement.free.GpuRoom;
import symq.planner.placement.free.HostOffer;

/** Which of the GPUs that would do a chunk gets, on one host and among hosts. */
final class GpuPreference {
    /** Hosts beyond so many that have the cards keep the site's order, which bounds the time for one start. */
    private static final int MOST_HOSTS_COMPARED = 32;

    private record Bid(HostOffer offer, List<GpuRoom> cards, GpuLinks.Cost links) {}

    private GpuPreference() {}

    /**
     * A share goes where it leaves the least over, which keeps other cards whole. A whole card is the least used, and for a chunk
     * that names its memory the smallest that will do, which leaves the large ones to those who need them.
     */
    static Comparator<GpuRoom> order(GpuNeeds needs) {
        if (needs.isShare()) {
            return Comparator.comparing((GpuRoom room) -> room.sharedBytes() == 0)
                    .thenComparingLong(GpuRoom::freeBytes);
        }
        return Comparator.comparingInt(GpuRoom::busySlots)
                .thenComparingLong(
                        room -> needs.memoryBytes() == 0 ? 0 : room.gpu().memoryBytes());
    }

    /**
     * The first so many by the order, with ties going to the best connected.
     *
     * @param open at least {@code count}
     * @param held the job's other cards on the host
     * @param toCome how many more cards its later chunks may take there, for which close ones are left
     */
    static List<GpuRoom> choose(
            List<GpuRoom> open, Comparator<GpuRoom> order, int count, List<GpuRoom> held, long toCome) {
        List<GpuRoom> sorted = open.stream().sorted(order).toList();
        GpuRoom last = sorted.get(count - 1);
        List<GpuRoom> sure =
                sorted.stream().filter(room -> order.compare(room, last) < 0).toList();
        List<GpuRoom> tied =
                sorted.stream().filter(room -> order.compare(room, last) == 0).toList();
        List<GpuRoom> near = Stream.concat(held.stream(), sure.stream()).toList();
        int lacking = count - sure.size();
        List<GpuRoom> forAll = GpuLinks.best(tied, (int) Math.min(tied.size(), lacking + toCome), near);
        return Stream.concat(sure.stream(), GpuLinks.best(forAll, lacking, sure).stream())
                .toList();
    }

    /** With the hosts that offer the job's first GPUs the best cards in front. Others keep their order. */
    static List<HostOffer> bestFirst(Resources request, List<HostOffer> offers) {
        Chunk chunk = request.chunks().stream()
                .filter(each -> each.gpus() > 0)
                .findFirst()
                .orElse(null);
        if (chunk == null
                || (request.gpus() == 1
                        && chunk.gpuNeeds().memoryBytes() == 0
                        && !chunk.gpuNeeds().isShare())) {
            return offers;
        }
        GpuNeeds needs = chunk.gpuNeeds();
        long wanted = request.arrangement() == Resources.Arrangement.SCATTER || needs.isShare()
                ? chunk.gpus()
                : request.gpus();
        var bids = new ArrayList<Bid>();
        var others = new ArrayList<HostOffer>();
        for (HostOffer offer : offers) {
            List<GpuRoom> open = wanted == 1 || bids.size() < MOST_HOSTS_COMPARED ? offer.openGpus(chunk) : List.of();
            if (open.size() < wanted) {
                others.add(offer);
            } else {
                List<GpuRoom> cards = choose(open, order(needs), (int) wanted, List.of(), 0);
                bids.add(new Bid(offer, cards, GpuLinks.costOf(cards)));
            }
        }
        bids.sort(Comparator.comparing((Bid bid) -> Collections.max(bid.cards(), order(needs)), order(needs))
                .thenComparing(Bid::links));
        return Stream.concat(bids.stream().map(Bid::offer), others.stream()).toList();
    }
}
