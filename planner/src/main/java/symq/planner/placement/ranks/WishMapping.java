package symq.planner.placement.ranks;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import symq.model.site.Distances;
import symq.model.site.Field;

/**
 * Assigns the processes that have wishes, within fields that are chosen already.
 *
 * <p>Round one anchor, giving the nearest processors to the tightest wishes is best. Several anchors, or GPU tasks, compete
 * for processors, and then the best is a flow of least cost, where the steps allow one.
 */
final class WishMapping {
    /** A row of distances costs about this many steps for each processor of the site. */
    private static final int ROW_STEPS = 4;

    private static final int LISTING_STEPS = 8;
    private static final int ASSIGNING_STEPS = 40;
    /** The anchors by which fields are ordered. The order is only a guess at what to try first. */
    private static final int GUIDING_ANCHORS = 8;

    /** Both are in hops, summed over the processes that have wishes. */
    record Cost(long missed, long distance) {
        static final Cost UNKNOWN = new Cost(Long.MAX_VALUE, Long.MAX_VALUE);
    }

    private record Offered(RankRequest.Group group, int processor, MinCostFlow.Edge edge) {}

    private final List<RankRequest.Group> groups;
    private final Distances distances;
    private final StepLimit steps;
    private final Map<Integer, int[]> rows = new HashMap<>();

    WishMapping(List<RankRequest.Group> groups, Distances distances, StepLimit steps) {
        this.groups = groups;
        this.distances = distances;
        this.steps = steps;
    }

    /** The distance from the field to the nearest anchor; with no wishes, to process 0 if that is pinned. */
    int remoteness(RankAssignment assignment, int index) {
        Field field = assignment.fields().get(index).field();
        int nearest = Integer.MAX_VALUE;
        int guides = groups.isEmpty() && assignment.processorOf(0) != RankAssignment.NONE
                ? 1
                : Math.min(groups.size(), GUIDING_ANCHORS);
        for (int i = 0; i < guides; i++) {
            int[] row = row(groups.isEmpty() ? assignment.processorOf(0) : anchor(groups.get(i), assignment));
            for (int at = 0; at < field.processors(); at++) {
                nearest = Math.min(nearest, row[field.firstPhysical() + at]);
            }
            steps.spend(field.processors());
        }
        return nearest;
    }

    /** Leaves room for the processes that it does not assign. */
    Cost assignWishes(RankAssignment assignment) {
        if (groups.isEmpty()) {
            return new Cost(0, 0);
        }
        int[] vacant = assignment.vacant();
        steps.spend((long) LISTING_STEPS * vacant.length);
        long anchors = groups.stream()
                .mapToInt(group -> anchor(group, assignment))
                .distinct()
                .count();
        long tasks =
                groups.stream().mapToInt(group -> group.ranks().size()).sum() + (long) assignment.unassignedGpuTasks();
        long flowSteps = (groups.size() + 1) * (tasks * tasks + vacant.length) + anchors * ROW_STEPS * distances.size();
        if ((anchors > 1 || assignment.unassignedGpuTasks() > 0) && steps.allows(flowSteps)) {
            assignByFlow(assignment, vacant);
        } else if (!assignGreedily(assignment, vacant)) {
            return Cost.UNKNOWN;
        }
        steps.spend((long) ASSIGNING_STEPS * assignment.processes().size());
        return costOf(assignment);
    }

    /** Whether the steps lasted. Processes for which they do not are put near their anchors in number. */
    private boolean assignGreedily(RankAssignment assignment, int[] vacant) {
        long spareBesideGpus = assignment.spareBesideGpus();
        boolean measured = true;
        int[] byNumber = vacant;
        for (RankRequest.Group group : groups) {
            int anchor = anchor(group, assignment);
            if (measured && steps.isSpent() && !group.equals(groups.getFirst())) {
                measured = false;
                byNumber = Arrays.stream(vacant).sorted().toArray();
            }
            int[] order = measured ? byDistance(vacant, row(anchor)) : byNumber;
            int next = measured ? 0 : Math.abs(Arrays.binarySearch(order, anchor) + 1);
            steps.spend(vacant.length);
            for (int rank : group.ranks()) {
                while (assignment.processorOf(rank) == RankAssignment.NONE) {
                    int processor = order[next++ % order.length];
                    if (assignment.admits(rank, processor)) {
                        int crowds = !group.gpu() && assignment.hasGpu(assignment.fieldOf(processor)) ? 1 : 0;
                        if (crowds <= spareBesideGpus) {
                            spareBesideGpus -= crowds;
                            assignment.assign(rank, processor);
                        }
                    }
                }
            }
        }
        return measured;
    }

    /** One unit flows for each process: through its group, a processor and that processor's field. */
    private void assignByFlow(RankAssignment assignment, int[] vacant) {
        int wishers = groups.stream()
                .mapToInt(group -> unassigned(group, assignment).size())
                .sum();
        int otherGpuTasks = assignment.unassignedGpuTasks()
                - groups.stream()
                        .filter(RankRequest.Group::gpu)
                        .mapToInt(group -> unassigned(group, assignment).size())
                        .sum();
        int tasks = wishers + otherGpuTasks;
        // More than any total distance, so that one missed hop outweighs them all.
        long missWeight = 2L * tasks * (distances.size() + 8);
        var flow = new MinCostFlow(steps);
        var fieldNodes = new HashMap<Integer, MinCostFlow.Node>();
        var processorNodes = new HashMap<Integer, MinCostFlow.Node>();
        IntFunction<MinCostFlow.Node> nodeOf = processor -> processorNodes.computeIfAbsent(
                processor,
                _ -> flow.leadingTo(
                        fieldNodes.computeIfAbsent(
                                assignment.fieldOf(processor),
                                field -> flow.leadingTo(flow.sink(), assignment.left(field))),
                        1));
        var offers = new ArrayList<Offered>();
        for (RankRequest.Group group : groups) {
            int[] row = row(anchor(group, assignment));
            MinCostFlow.Node node = flow.supplying(unassigned(group, assignment).size());
            for (int processor : firstOpen(assignment, byDistance(vacant, row), group.gpu(), tasks)) {
                long cost =
                        missWeight * Math.max(0, row[processor] - group.wish().hops()) + row[processor];
                offers.add(new Offered(group, processor, flow.join(node, nodeOf.apply(processor), 1, cost)));
            }
            steps.spend(vacant.length);
        }
        // GPU tasks with no wish flow too, only so that room is left for them.
        MinCostFlow.Node others = flow.supplying(otherGpuTasks);
        for (int processor : firstOpen(assignment, vacant, true, tasks)) {
            flow.join(others, nodeOf.apply(processor), 1, 0);
        }
        flow.fill();
        offers.stream()
                .filter(offer -> offer.edge().isFull())
                .forEach(offer ->
                        assignment.assign(unassigned(offer.group(), assignment).getFirst(), offer.processor()));
    }

    /** The first that could all be taken at once. Whatever the others take, one of as many as there are tasks is left. */
    private static List<Integer> firstOpen(RankAssignment assignment, int[] order, boolean gpu, int most) {
        var open = new ArrayList<Integer>();
        var counts = new HashMap<Integer, Integer>();
        for (int i = 0; i < order.length && open.size() < most; i++) {
            int field = assignment.fieldOf(order[i]);
            if ((!gpu || assignment.hasGpu(field)) && counts.merge(field, 1, Integer::sum) <= assignment.left(field)) {
                open.add(order[i]);
            }
        }
        return open;
    }

    private static List<Integer> unassigned(RankRequest.Group group, RankAssignment assignment) {
        return group.ranks().stream()
                .filter(rank -> assignment.processorOf(rank) == RankAssignment.NONE)
                .toList();
    }

    private Cost costOf(RankAssignment assignment) {
        long missed = 0;
        long distance = 0;
        for (RankRequest.Group group : groups) {
            int[] row = row(anchor(group, assignment));
            for (int rank : group.ranks()) {
                int hops = row[assignment.processorOf(rank)];
                missed += Math.max(0, hops - group.wish().hops());
                distance += hops;
            }
        }
        return new Cost(missed, distance);
    }

    /** An anchor that a new site file has removed counts as the last processor, since wishes never keep a job waiting. */
    private int anchor(RankRequest.Group group, RankAssignment assignment) {
        return Math.min(requireNonNullElse(group.wish().anchor(), assignment.processorOf(0)), distances.size() - 1);
    }

    private int[] row(int anchor) {
        return rows.computeIfAbsent(anchor, _ -> {
            steps.spend((long) ROW_STEPS * distances.size());
            return distances.from(anchor);
        });
    }

    /** Nearest first, and otherwise in the same order. A counting sort, as distances are small. */
    static int[] byDistance(int[] processors, int[] row) {
        int farthest = 0;
        for (int processor : processors) {
            farthest = Math.max(farthest, row[processor]);
        }
        int[] starts = new int[farthest + 2];
        for (int processor : processors) {
            starts[row[processor] + 1]++;
        }
        for (int hops = 1; hops < starts.length; hops++) {
            starts[hops] += starts[hops - 1];
        }
        int[] sorted = new int[processors.length];
        for (int processor : processors) {
            sorted[starts[row[processor]]++] = processor;
        }
        return sorted;
    }
}
