package symq.planner.placement.chunks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import symq.model.site.Hardware;
import symq.planner.placement.free.GpuRoom;

/** Chooses the best connected of some cards: first by their worst link, which holds up a collective, then by all of them. */
final class GpuLinks {
    /** Enough to try every choice among 16 cards. Beyond that, the best that has been found is taken. */
    private static final int MOST_STEPS = 70_000;

    /** Less is better. */
    record Cost(int worst, int sum) implements Comparable<Cost> {
        static final Cost NONE = new Cost(0, 0);

        private Cost with(GpuRoom added, List<GpuRoom> others) {
            int most = worst;
            int all = sum;
            for (GpuRoom other : others) {
                int distance = between(added, other);
                most = Math.max(most, distance);
                all += distance;
            }
            return new Cost(most, all);
        }

        @Override
        public int compareTo(Cost other) {
            return worst != other.worst ? Integer.compare(worst, other.worst) : Integer.compare(sum, other.sum);
        }
    }

    private final List<GpuRoom> among;
    private final int size;
    private final List<GpuRoom> trial;
    private List<GpuRoom> best = List.of();
    private Cost least = new Cost(Integer.MAX_VALUE, Integer.MAX_VALUE);
    private int steps = MOST_STEPS;

    private GpuLinks(List<GpuRoom> among, int count, List<GpuRoom> held) {
        this.among = among;
        size = held.size() + count;
        trial = new ArrayList<>(held);
    }

    /**
     * Of choices that are as good, the one that comes first in the list.
     *
     * @param count at most as many as there are
     * @param held the job's other cards, to which these are to be close as well
     */
    static List<GpuRoom> best(List<GpuRoom> among, int count, List<GpuRoom> held) {
        if (count == among.size() || among.stream().allMatch(room -> room.gpu().wiring() == null)) {
            return among.subList(0, count);
        }
        if (count == 1 && held.isEmpty()) {
            return List.of(loneliest(among));
        }
        var search = new GpuLinks(among, count, held);
        search.extend(0, Cost.NONE);
        return search.best.subList(held.size(), search.size);
    }

    static Cost costOf(List<GpuRoom> cards) {
        Cost cost = Cost.NONE;
        for (int i = 1; i < cards.size(); i++) {
            cost = cost.with(cards.get(i), cards.subList(0, i));
        }
        return cost;
    }

    /** The one whose nearest free neighbour is farthest, so that a job of one card splits no good pair without need. */
    private static GpuRoom loneliest(List<GpuRoom> among) {
        return Collections.max(
                among,
                Comparator.comparingInt(card -> among.stream()
                        .filter(other -> other.device() != card.device())
                        .mapToInt(other -> between(card, other))
                        .min()
                        .orElseThrow()));
    }

    private void extend(int from, Cost cost) {
        if (trial.size() == size) {
            best = List.copyOf(trial);
            least = cost;
            return;
        }
        for (int next = from; next + size - trial.size() <= among.size() && steps-- > 0; next++) {
            Cost then = cost.with(among.get(next), trial);
            if (then.compareTo(least) < 0) {
                trial.add(among.get(next));
                extend(next + 1, then);
                trial.removeLast();
            }
        }
    }

    private static int between(GpuRoom one, GpuRoom other) {
        Hardware.Wiring from = one.gpu().wiring();
        Hardware.Wiring to = other.gpu().wiring();
        return from == null || to == null ? Hardware.Wiring.FARTHEST : from.distanceTo(to);
    }
}
