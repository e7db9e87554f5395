package symq.planner.placement;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;

/**
 * Improves an allotment that takes fields whole: as few as it can, and then the smallest.
 *
 * <p>The largest fields give the least count. Each is then dropped, or traded for the smallest that still does.
 */
final class WholeFields {
    /** Bounds the trial allotments, each of which costs about a step for every chunk and host. */
    private static final int EFFORT_STEPS = 500_000;

    /** What is taken together: a field, or under {@code exclhost} the fields of a host. */
    private record Lot(int siteOrder, List<FieldRoom> fields, long processors, Amounts pooled, boolean wastesGpus) {}

    private static final Comparator<Lot> CHEAPEST_FIRST = Comparator.comparing(Lot::wastesGpus)
            .thenComparingLong(Lot::processors)
            .thenComparingInt(lot -> lot.pooled().declared().size())
            .thenComparingLong(lot -> lot.pooled().memoryBytes())
            .thenComparingInt(Lot::siteOrder);

    private final Resources request;
    private final List<Offer> offers;
    private final List<Lot> lots = new ArrayList<>();
    /** What the job needs beyond all that shared fields have free. */
    private long lackingProcessors;

    private long effort = EFFORT_STEPS;
    private Allotment best;
    private List<Lot> taken;

    private WholeFields(Resources request, List<Offer> offers, Allotment first) {
        this.request = request;
        this.offers = offers;
        lackingProcessors = request.processors();
        boolean needsGpus = request.gpus() > 0;
        for (Offer offer : offers) {
            boolean wastesGpus = offer.hasGpus() && !needsGpus;
            if (request.sharing() == Resources.Sharing.EXCLHOST) {
                lots.add(new Lot(lots.size(), offer.fields(), offer.processors(), offer.pooled(), wastesGpus));
                continue;
            }
            for (FieldRoom room : offer.fields()) {
                if (room.goesWhole(request.sharing())) {
                    lots.add(new Lot(lots.size(), List.of(room), room.freeProcessors(), room.freePooled(), wastesGpus));
                } else {
                    lackingProcessors -= room.freeProcessors();
                }
            }
        }
        lots.sort(CHEAPEST_FIRST);
        best = first;
        taken = lotsOf(first, lots);
    }

    static Allotment fewest(Resources request, List<Offer> offers, Allotment first) {
        if (first.fields().stream().noneMatch(room -> room.goesWhole(request.sharing()))) {
            return first;
        }
        var search = new WholeFields(request, offers, first);
        search.tryTheLargest();
        search.taken.reversed().forEach(search::tradeDown);
        return search.best;
    }

    private static List<Lot> lotsOf(Allotment allotment, List<Lot> lots) {
        Set<FieldRoom> used = allotment.fields();
        return lots.stream()
                .filter(lot -> lot.fields().stream().anyMatch(used::contains))
                .toList();
    }

    private void tryTheLargest() {
        List<Lot> largest = new ArrayList<>(lots);
        largest.sort(Comparator.comparingLong(lot -> -lot.processors()));
        int count = 0;
        while (count < taken.size() && !adopt(largest.subList(0, count))) {
            count++;
        }
    }

    private void tradeDown(Lot lot) {
        List<Lot> others = new ArrayList<>(taken);
        if (effort <= 0 || !others.remove(lot) || adopt(others)) {
            return;
        }
        long lacking = lackingProcessors - processorsIn(others);
        Set<Lot> held = new HashSet<>(others);
        for (Lot cheaper : lots.subList(0, lots.indexOf(lot))) {
            if (cheaper.processors() >= lacking
                    && !held.contains(cheaper)
                    && adopt(Stream.concat(others.stream(), Stream.of(cheaper)).toList())) {
                return;
            }
        }
    }

    /** Makes the best allotment one that takes no other lots than these, if there is one. */
    private boolean adopt(List<Lot> allowed) {
        if (effort <= 0 || processorsIn(allowed) < lackingProcessors) {
            return false;
        }
        effort -= request.chunkCount() * request.chunks().size() + offers.size();
        Set<FieldRoom> whole =
                allowed.stream().flatMap(lot -> lot.fields().stream()).collect(Collectors.toSet());
        List<Offer> narrowed = offers.stream()
                .map(offer -> offer.only(room -> !room.goesWhole(request.sharing()) || whole.contains(room)))
                .filter(offer -> !offer.fields().isEmpty())
                .toList();
        Optional<Allotment> found = HostChoice.allot(request, narrowed);
        found.ifPresent(allotment -> {
            best = allotment;
            taken = lotsOf(allotment, lots);
        });
        return found.isPresent();
    }

    private static long processorsIn(List<Lot> some) {
        return some.stream().mapToLong(Lot::processors).sum();
    }
}
