package symq.planner.placement;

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
 * Seats the processes that have wishes, within fields that are chosen already.
 *
 * <p>Round one anchor, giving the nearest processors to the tightest wishes is best. Several anchors, or GPU tasks, compete
 * for processors, and then the best is a flow of least cost, where the effort allows one.
 */
final class Mapping {
    /** A row of distances costs about this many steps for each processor of the site. */
    private static final int ROW_STEPS = 4;

    private static final int LISTING_STEPS = 8;
    private static final int SEATING_STEPS = 40;
    /** The anchors by which fields are ordered. The order is only a guess at what to try first. */
    private static final int GUIDING_ANCHORS = 8;

    /** Both are in hops, summed over the processes that have wishes. */
    record Cost(long missed, long distance) {
        static final Cost UNKNOWN = new Cost(Long.MAX_VALUE, Long.MAX_VALUE);
    }

    private record Offered(Wants.Group group, int processor, Flow.Edge edge) {}

    private final List<Wants.Group> groups;
    private final Distances distances;
    private final Effort effort;
    private final Map<Integer, int[]> rows = new HashMap<>();

    Mapping(List<Wants.Group> groups, Distances distances, Effort effort) {
        this.groups = groups;
        this.distances = distances;
        this.effort = effort;
    }

    /** The distance from the field to the nearest anchor; with no wishes, to process 0 if that is pinned. */
    int remoteness(Seats seats, int index) {
        Field field = seats.fields().get(index).field();
        int nearest = Integer.MAX_VALUE;
        int guides =
                groups.isEmpty() && seats.processorOf(0) != Seats.NONE ? 1 : Math.min(groups.size(), GUIDING_ANCHORS);
        for (int i = 0; i < guides; i++) {
            int[] row = row(groups.isEmpty() ? seats.processorOf(0) : anchor(groups.get(i), seats));
            for (int at = 0; at < field.processors(); at++) {
                nearest = Math.min(nearest, row[field.firstPhysical() + at]);
            }
            effort.spend(field.processors());
        }
        return nearest;
    }

    /** Leaves room for those who stay standing. */
    Cost seatWishers(Seats seats) {
        if (groups.isEmpty()) {
            return new Cost(0, 0);
        }
        int[] vacant = seats.vacant();
        effort.spend((long) LISTING_STEPS * vacant.length);
        long anchors = groups.stream()
                .mapToInt(group -> anchor(group, seats))
                .distinct()
                .count();
        long tasks = groups.stream().mapToInt(group -> group.ranks().size()).sum() + (long) seats.standingGpuTasks();
        long flowSteps = (groups.size() + 1) * (tasks * tasks + vacant.length) + anchors * ROW_STEPS * distances.size();
        if ((anchors > 1 || seats.standingGpuTasks() > 0) && effort.allows(flowSteps)) {
            seatByFlow(seats, vacant);
        } else if (!seatGreedily(seats, vacant)) {
            return Cost.UNKNOWN;
        }
        effort.spend((long) SEATING_STEPS * seats.wants().size());
        return costOf(seats);
    }

    /** Whether the effort lasted. Those for whom it does not are seated near their anchors in number. */
    private boolean seatGreedily(Seats seats, int[] vacant) {
        long spareBesideGpus = seats.spareBesideGpus();
        boolean measured = true;
        int[] byNumber = vacant;
        for (Wants.Group group : groups) {
            int anchor = anchor(group, seats);
            if (measured && effort.isSpent() && !group.equals(groups.getFirst())) {
                measured = false;
                byNumber = Arrays.stream(vacant).sorted().toArray();
            }
            int[] order = measured ? byDistance(vacant, row(anchor)) : byNumber;
            int next = measured ? 0 : Math.abs(Arrays.binarySearch(order, anchor) + 1);
            effort.spend(vacant.length);
            for (int rank : group.ranks()) {
                while (seats.processorOf(rank) == Seats.NONE) {
                    int processor = order[next++ % order.length];
                    if (seats.admits(rank, processor)) {
                        int crowds = !group.gpu() && seats.hasGpu(seats.fieldOf(processor)) ? 1 : 0;
                        if (crowds <= spareBesideGpus) {
                            spareBesideGpus -= crowds;
                            seats.seat(rank, processor);
                        }
                    }
                }
            }
        }
        return measured;
    }

    /** One unit flows for each process: through its group, a processor and that processor's field. */
    private void seatByFlow(Seats seats, int[] vacant) {
        int wishers =
                groups.stream().mapToInt(group -> standing(group, seats).size()).sum();
        int otherGpuTasks = seats.standingGpuTasks()
                - groups.stream()
                        .filter(Wants.Group::gpu)
                        .mapToInt(group -> standing(group, seats).size())
                        .sum();
        int tasks = wishers + otherGpuTasks;
        // More than any total distance, so that one missed hop outweighs them all.
        long missWeight = 2L * tasks * (distances.size() + 8);
        var flow = new Flow(effort);
        var fieldNodes = new HashMap<Integer, Flow.Node>();
        var processorNodes = new HashMap<Integer, Flow.Node>();
        IntFunction<Flow.Node> nodeOf = processor -> processorNodes.computeIfAbsent(
                processor,
                _ -> flow.leadingTo(
                        fieldNodes.computeIfAbsent(
                                seats.fieldOf(processor), field -> flow.leadingTo(flow.sink(), seats.left(field))),
                        1));
        var offers = new ArrayList<Offered>();
        for (Wants.Group group : groups) {
            int[] row = row(anchor(group, seats));
            Flow.Node node = flow.supplying(standing(group, seats).size());
            for (int processor : firstOpen(seats, byDistance(vacant, row), group.gpu(), tasks)) {
                long cost =
                        missWeight * Math.max(0, row[processor] - group.wish().hops()) + row[processor];
                offers.add(new Offered(group, processor, flow.join(node, nodeOf.apply(processor), 1, cost)));
            }
            effort.spend(vacant.length);
        }
        // GPU tasks with no wish flow too, only so that room is left for them.
        Flow.Node others = flow.supplying(otherGpuTasks);
        for (int processor : firstOpen(seats, vacant, true, tasks)) {
            flow.join(others, nodeOf.apply(processor), 1, 0);
        }
        flow.fill();
        offers.stream()
                .filter(offer -> offer.edge().isFull())
                .forEach(offer -> seats.seat(standing(offer.group(), seats).getFirst(), offer.processor()));
    }

    /** The first that could all be taken at once. Whatever the others take, one of as many as there are tasks is left. */
    private static List<Integer> firstOpen(Seats seats, int[] order, boolean gpu, int most) {
        var open = new ArrayList<Integer>();
        var counts = new HashMap<Integer, Integer>();
        for (int i = 0; i < order.length && open.size() < most; i++) {
            int field = seats.fieldOf(order[i]);
            if ((!gpu || seats.hasGpu(field)) && counts.merge(field, 1, Integer::sum) <= seats.left(field)) {
                open.add(order[i]);
            }
        }
        return open;
    }

    private static List<Integer> standing(Wants.Group group, Seats seats) {
        return group.ranks().stream()
                .filter(rank -> seats.processorOf(rank) == Seats.NONE)
                .toList();
    }

    private Cost costOf(Seats seats) {
        long missed = 0;
        long distance = 0;
        for (Wants.Group group : groups) {
            int[] row = row(anchor(group, seats));
            for (int rank : group.ranks()) {
                int hops = row[seats.processorOf(rank)];
                missed += Math.max(0, hops - group.wish().hops());
                distance += hops;
            }
        }
        return new Cost(missed, distance);
    }

    /** An anchor that a new site file has removed counts as the last processor, since wishes never keep a job waiting. */
    private int anchor(Wants.Group group, Seats seats) {
        return Math.min(requireNonNullElse(group.wish().anchor(), seats.processorOf(0)), distances.size() - 1);
    }

    private int[] row(int anchor) {
        return rows.computeIfAbsent(anchor, _ -> {
            effort.spend((long) ROW_STEPS * distances.size());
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
