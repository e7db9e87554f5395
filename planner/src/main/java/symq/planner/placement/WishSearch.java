package symq.planner.placement;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Resources;
import symq.model.site.Distances;
import symq.model.site.Field;
import symq.model.site.Wires;

/**
 * Seats the processes that have wishes, and settles which whole fields the job takes. It tries each place for process 0,
 * if wishes hang on that, and for each the smallest sets of whole fields. The likeliest come first, so that the best so
 * far is good when the effort is spent.
 */
final class WishSearch {
    private static final long STEPS = 2_000_000;
    private static final long STEPS_PER_PROCESS = 1_000;
    /** Lets a small job on a large site still compare a few places. */
    private static final long STEPS_PER_PROCESSOR = 64;

    private record Outcome(Seats seats, int lots, Mapping.Cost cost, long processorsHeld) {
        static final Comparator<Outcome> BEST_FIRST = Comparator.comparingInt(Outcome::lots)
                .thenComparingLong(outcome -> outcome.cost().missed())
                .thenComparingLong(outcome -> outcome.cost().distance())
                .thenComparingLong(Outcome::processorsHeld);
    }

    private final Seats pinned;
    private final Resources.Sharing sharing;
    private final Distances distances;
    private final List<Wants.Group> groups;
    private final Effort effort;
    private final Mapping mapping;
    private @Nullable Outcome best;

    WishSearch(Seats pinned, Resources.Sharing sharing, Distances distances) {
        this.pinned = pinned;
        this.sharing = sharing;
        this.distances = distances;
        groups = pinned.wants().groups();
        effort = new Effort(STEPS + STEPS_PER_PROCESS * pinned.wants().size() + STEPS_PER_PROCESSOR * distances.size());
        mapping = new Mapping(groups, distances, effort);
    }

    /** The whole fields that the job is not to take are closed in it. */
    Seats best() {
        if (pinned.processorOf(0) != Seats.NONE
                || groups.stream().allMatch(group -> group.wish().anchor() != null)) {
            tryFields(pinned);
        } else {
            tryOrigins();
        }
        return requireNonNull(best).seats();
    }

    private void tryOrigins() {
        var lots = new Lots(pinned, sharing, _ -> 0, effort);
        int fewest = lots.count();
        // The fields of one smallest set come first, so the fewest are taken however soon the search ends.
        Seats surely = lots.largest();
        int wanted = pinned.standing();
        List<Integer> fields = IntStream.range(0, pinned.fields().size())
                .boxed()
                .sorted(Comparator.comparing((Integer field) -> surely.left(field) == 0)
                        .thenComparingInt(field -> -Math.min(wanted, pinned.left(field)))
                        .thenComparing(pinned::hasGpu))
                .toList();
        var round = new ArrayDeque<Iterator<Integer>>();
        // Lazy, since on a large site most fields are never reached.
        fields.forEach(
                field -> round.add(Stream.of(field).flatMap(this::originsIn).iterator()));
        while (!round.isEmpty() && (best == null || best.lots() > fewest || !effort.isSpent())) {
            Iterator<Integer> origins = round.remove();
            if (origins.hasNext()) {
                tryOrigin(origins.next(), fewest);
                round.add(origins);
            }
        }
    }

    /** One of each set of interchangeable processors, from the middle of the field outwards. */
    private Stream<Integer> originsIn(int index) {
        Field field = pinned.fields().get(index).field();
        Wires wires = Wires.of(field);
        int middle = field.firstPhysical() + (wires == null ? 0 : wires.middle());
        Set<Integer> anchors = groups.stream()
                .map(group -> group.wish().anchor())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        var seen = new HashSet<Distances.Likeness>();
        effort.spend(field.processors() + groups.size());
        return pinned.vacant(index)
                .filter(origin -> pinned.admits(0, origin))
                .filter(origin -> anchors.contains(origin) || seen.add(distances.likenessOf(origin)))
                .boxed()
                .sorted(Comparator.comparingInt(origin -> Math.abs(origin - middle)));
    }

    private void tryOrigin(int origin, int fewest) {
        var seats = new Seats(pinned);
        seats.seat(0, origin);
        effort.spend(seats.wants().size() + seats.fields().size());
        if (seats.isEnough() && (best == null || new Lots(seats, sharing, _ -> 0, effort).count() <= fewest)) {
            tryFields(seats);
        }
    }

    private void tryFields(Seats seats) {
        var lots = new Lots(seats, sharing, field -> mapping.remoteness(seats, field), effort);
        weigh(lots.largest(), lots);
        lots.forEachSet(narrowed -> weigh(narrowed, lots));
    }

    private void weigh(Seats seats, Lots lots) {
        long held = lots.processorsHeld(seats);
        var outcome = new Outcome(seats, lots.count(), mapping.seatWishers(seats), held);
        if (best == null || Outcome.BEST_FIRST.compare(outcome, best) < 0) {
            best = outcome;
        }
    }
}
