package symq.planner.placement.ranks;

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
import symq.model.site.FieldLinks;

/**
 * Assigns the processes that have wishes, and settles which whole fields the job takes. It tries each place for process 0,
 * if wishes hang on that, and for each the smallest sets of whole fields. The likeliest come first, so that the best so
 * far is good when the steps are spent.
 */
final class WishSearch {
    private static final long STEPS = 2_000_000;
    private static final long STEPS_PER_PROCESS = 1_000;
    /** Lets a small job on a large site still compare a few places. */
    private static final long STEPS_PER_PROCESSOR = 64;

    private record Outcome(RankAssignment assignment, int units, WishMapping.Cost cost, long processorsHeld) {
        static final Comparator<Outcome> BEST_FIRST = Comparator.comparingInt(Outcome::units)
                .thenComparingLong(outcome -> outcome.cost().missed())
                .thenComparingLong(outcome -> outcome.cost().distance())
                .thenComparingLong(Outcome::processorsHeld);
    }

    private final RankAssignment pinned;
    private final Resources.Sharing sharing;
    private final Distances distances;
    private final List<RankRequest.Group> groups;
    private final StepLimit steps;
    private final WishMapping mapping;
    private @Nullable Outcome best;

    WishSearch(RankAssignment pinned, Resources.Sharing sharing, Distances distances) {
        this.pinned = pinned;
        this.sharing = sharing;
        this.distances = distances;
        groups = pinned.processes().groups();
        steps = new StepLimit(
                STEPS + STEPS_PER_PROCESS * pinned.processes().size() + STEPS_PER_PROCESSOR * distances.size());
        mapping = new WishMapping(groups, distances, steps);
    }

    /** The whole fields that the job is not to take are closed in it. */
    RankAssignment best() {
        if (pinned.processorOf(0) != RankAssignment.NONE
                || groups.stream().allMatch(group -> group.wish().anchor() != null)) {
            tryFields(pinned);
        } else {
            tryOrigins();
        }
        return requireNonNull(best).assignment();
    }

    private void tryOrigins() {
        var units = new WholeFieldSets(pinned, sharing, _ -> 0, steps);
        int fewest = units.count();
        // The fields of one smallest set come first, so the fewest are taken however soon the search ends.
        RankAssignment surely = units.largest();
        int wanted = pinned.unassigned();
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
        while (!round.isEmpty() && (best == null || best.units() > fewest || !steps.isSpent())) {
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
        FieldLinks fieldLinks = FieldLinks.of(field);
        int middle = field.firstPhysical() + (fieldLinks == null ? 0 : fieldLinks.middle());
        Set<Integer> anchors = groups.stream()
                .map(group -> group.wish().anchor())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        var seen = new HashSet<Distances.Likeness>();
        steps.spend(field.processors() + groups.size());
        return pinned.vacant(index)
                .filter(origin -> pinned.admits(0, origin))
                .filter(origin -> anchors.contains(origin) || seen.add(distances.likenessOf(origin)))
                .boxed()
                .sorted(Comparator.comparingInt(origin -> Math.abs(origin - middle)));
    }

    private void tryOrigin(int origin, int fewest) {
        var assignment = new RankAssignment(pinned);
        assignment.assign(0, origin);
        steps.spend(assignment.processes().size() + assignment.fields().size());
        if (assignment.isEnough()
                && (best == null || new WholeFieldSets(assignment, sharing, _ -> 0, steps).count() <= fewest)) {
            tryFields(assignment);
        }
    }

    private void tryFields(RankAssignment assignment) {
        var units = new WholeFieldSets(assignment, sharing, field -> mapping.remoteness(assignment, field), steps);
        weigh(units.largest(), units);
        units.forEachSet(narrowed -> weigh(narrowed, units));
    }

    private void weigh(RankAssignment assignment, WholeFieldSets units) {
        long held = units.processorsHeld(assignment);
        var outcome = new Outcome(assignment, units.count(), mapping.assignWishes(assignment), held);
        if (best == null || Outcome.BEST_FIRST.compare(outcome, best) < 0) {
            best = outcome;
        }
    }
}
