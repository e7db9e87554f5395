package symq.planner.placement.chunks;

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
import symq.planner.placement.free.FieldRoom;
import symq.planner.placement.free.HostOffer;

/**
 * Improves an allocation that takes fields whole: as few as it can, and then the smallest.
 *
 * <p>The largest fields give the least count. Each is then dropped, or traded for the smallest that still does.
 */
final class WholeFieldSearch {
    /** Bounds the trial allocations, each of which costs about a step for every chunk and host. */
    private static final int MOST_STEPS = 500_000;

    /** What is taken together: a field, or the fields of a host if the job takes hosts whole. */
    private record Unit(int siteOrder, List<FieldRoom> fields, long processors, Amounts pooled, boolean wastesGpus) {}

    private static final Comparator<Unit> CHEAPEST_FIRST = Comparator.comparing(Unit::wastesGpus)
            .thenComparingLong(Unit::processors)
            .thenComparingInt(unit -> unit.pooled().declared().size())
            .thenComparingLong(unit -> unit.pooled().memoryBytes())
            .thenComparingInt(Unit::siteOrder);

    private final Resources request;
    private final List<HostOffer> offers;
    private final List<Unit> units = new ArrayList<>();
    /** What the job needs beyond all that shared fields have free. */
    private long lackingProcessors;

    private long steps = MOST_STEPS;
    private Allocation best;
    private List<Unit> taken;

    private WholeFieldSearch(Resources request, List<HostOffer> offers, Allocation first) {
        this.request = request;
        this.offers = offers;
        lackingProcessors = request.processors();
        boolean needsGpus = request.gpus() > 0;
        for (HostOffer offer : offers) {
            boolean wastesGpus = offer.hasGpus() && !needsGpus;
            if (request.sharing() == Resources.Sharing.EXCLHOST) {
                units.add(new Unit(units.size(), offer.fields(), offer.processors(), offer.pooled(), wastesGpus));
                continue;
            }
            for (FieldRoom room : offer.fields()) {
                if (room.goesWhole(request.sharing())) {
                    units.add(new Unit(
                            units.size(), List.of(room), room.freeProcessors(), room.freePooled(), wastesGpus));
                } else {
                    lackingProcessors -= room.freeProcessors();
                }
            }
        }
        units.sort(CHEAPEST_FIRST);
        best = first;
        taken = unitsOf(first, units);
    }

    static Allocation fewest(Resources request, List<HostOffer> offers, Allocation first) {
        if (first.fields().stream().noneMatch(room -> room.goesWhole(request.sharing()))) {
            return first;
        }
        var search = new WholeFieldSearch(request, offers, first);
        search.tryTheLargest();
        search.taken.reversed().forEach(search::tradeDown);
        return search.best;
    }

    private static List<Unit> unitsOf(Allocation allocation, List<Unit> units) {
        Set<FieldRoom> used = allocation.fields();
        return units.stream()
                .filter(unit -> unit.fields().stream().anyMatch(used::contains))
                .toList();
    }

    private void tryTheLargest() {
        List<Unit> largest = new ArrayList<>(units);
        largest.sort(Comparator.comparingLong(unit -> -unit.processors()));
        int count = 0;
        while (count < taken.size() && !adopt(largest.subList(0, count))) {
            count++;
        }
    }

    private void tradeDown(Unit unit) {
        List<Unit> others = new ArrayList<>(taken);
        if (steps <= 0 || !others.remove(unit) || adopt(others)) {
            return;
        }
        long lacking = lackingProcessors - processorsIn(others);
        Set<Unit> held = new HashSet<>(others);
        for (Unit cheaper : units.subList(0, units.indexOf(unit))) {
            if (cheaper.processors() >= lacking
                    && !held.contains(cheaper)
                    && adopt(Stream.concat(others.stream(), Stream.of(cheaper)).toList())) {
                return;
            }
        }
    }

    /** Makes the best allocation one that takes no other units than these, if there is one. */
    private boolean adopt(List<Unit> allowed) {
        if (steps <= 0 || processorsIn(allowed) < lackingProcessors) {
            return false;
        }
        steps -= request.chunkCount() * request.chunks().size() + offers.size();
        Set<FieldRoom> whole =
                allowed.stream().flatMap(unit -> unit.fields().stream()).collect(Collectors.toSet());
        List<HostOffer> narrowed = offers.stream()
                .map(offer -> offer.only(room -> !room.goesWhole(request.sharing()) || whole.contains(room)))
                .filter(offer -> !offer.fields().isEmpty())
                .toList();
        Optional<Allocation> found = ChunkPlacer.allocate(request, narrowed);
        found.ifPresent(allocation -> {
            best = allocation;
            taken = unitsOf(allocation, units);
        });
        return found.isPresent();
    }

    private static long processorsIn(List<Unit> some) {
        return some.stream().mapToLong(Unit::processors).sum();
    }
}
