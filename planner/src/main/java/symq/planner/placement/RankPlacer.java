package symq.planner.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Amounts;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Distances;
import symq.model.site.Field;

/**
 * Places a run file that has pins, wishes or GPU tasks. Only pins and counts decide whether it fits, so {@link #pinned}
 * answers that without measuring a distance.
 */
final class RankPlacer {
    private RankPlacer() {}

    /** Null for a request that is placed as plain chunks. */
    static @Nullable Ranks ranksOf(Resources request) {
        Ranks ranks = request.ranks();
        return ranks == null || ranks.goAnywhere() ? null : ranks;
    }

    /** The pinned processes in their seats, if there is room for the rest too. */
    static Optional<Seats> pinned(Resources request, Ranks ranks, List<Offer> offers) {
        var wants = new Wants(ranks);
        var seats = new Seats(request, wants, offers);
        var gpuFields = new BitSet();
        for (Wants.Pin pin : wants.pins()) {
            if (!seats.admits(pin.rank(), pin.processor())) {
                return Optional.empty();
            }
            seats.seat(pin.rank(), pin.processor());
            if (wants.needsGpu(pin.rank())) {
                gpuFields.set(seats.fieldOf(pin.processor()));
            }
        }
        if (ranks.gpus() >= wants.gpuTasks()) {
            return Optional.of(seats).filter(Seats::isEnough);
        }
        if (gpuFields.cardinality() > ranks.gpus()) {
            return Optional.empty();
        }
        Comparator<Integer> leastLoaded =
                Comparator.comparingInt(field -> seats.fields().get(field).gpuLoad());
        return withFewGpus(seats, gpuFields, leastLoaded)
                .or(() -> withFewGpus(seats, gpuFields, Comparator.comparingInt(field -> -seats.left(field))));
    }

    /** Leaves no more fields their GPUs than the job may hold GPUs, since it takes at least one in each. */
    private static Optional<Seats> withFewGpus(Seats all, BitSet needed, Comparator<Integer> bestFirst) {
        var seats = new Seats(all);
        IntStream.range(0, all.fields().size())
                .filter(field -> all.hasGpu(field) && all.left(field) > 0 && !needed.get(field))
                .boxed()
                .sorted(bestFirst)
                .skip(all.wants().ranks().gpus() - needed.cardinality())
                .forEach(seats::forgoGpus);
        return Optional.of(seats).filter(Seats::isEnough);
    }

    static List<Slice> place(
            Resources request, Seats pinned, Distances distances, Function<String, List<FieldRoom>> fieldsOn) {
        Seats seats = new WishSearch(pinned, request.sharing(), distances).best();
        if (seats.wants().gpuTasks() > 0) {
            TwoPasses.deal(seats);
        } else if (seats.standing() > 0) {
            gather(seats, distances);
        }
        return slices(request, seats, fieldsOn);
    }

    /** Those with no wish go nearest to the first process that has a seat. */
    private static void gather(Seats seats, Distances distances) {
        int home = IntStream.range(0, seats.wants().size())
                .map(seats::processorOf)
                .filter(processor -> processor != Seats.NONE)
                .findFirst()
                .orElseThrow();
        int[] nearest = Mapping.byDistance(seats.vacant(), distances.from(home));
        for (int rank = 0, next = 0; rank < seats.wants().size(); rank++) {
            while (seats.processorOf(rank) == Seats.NONE) {
                int processor = nearest[next++];
                if (seats.admits(rank, processor)) {
                    seats.seat(rank, processor);
                }
            }
        }
    }

    private static List<Slice> slices(Resources request, Seats seats, Function<String, List<FieldRoom>> fieldsOn) {
        Map<Integer, Slice.GpuSlot> slots = TwoPasses.slots(seats);
        Amounts pooled = request.chunks().getFirst().amounts().pooled();
        Set<FieldRoom> covered = IntStream.range(0, seats.fields().size())
                .filter(seats::isUsed)
                .mapToObj(seats.fields()::get)
                .collect(Collectors.toCollection(HashSet::new));
        var slices = new ArrayList<Slice>();
        for (int rank = 0; rank < seats.wants().size(); rank++) {
            FieldRoom room = seats.fields().get(seats.fieldOf(seats.processorOf(rank)));
            Field field = room.field();
            Slice.GpuSlot slot = slots.get(rank);
            slices.add(new Slice(
                    rank,
                    field.host(),
                    field.name(),
                    List.of(seats.processorOf(rank) - field.firstPhysical() + field.firstProcessor()),
                    pooled,
                    slot == null ? List.of() : List.of(slot),
                    room.goesWhole(request.sharing())));
            if (request.sharing() == Resources.Sharing.EXCLHOST) {
                for (FieldRoom other : fieldsOn.apply(field.host())) {
                    if (covered.add(other)) {
                        slices.add(new Slice(
                                rank, field.host(), other.field().name(), List.of(), Amounts.NONE, List.of(), true));
                    }
                }
            }
        }
        return List.copyOf(slices);
    }
}
