package symq.planner.components;

import java.util.List;
import java.util.OptionalInt;

/**
 * Tries every choice for every component, depth first, and leaves a branch once it cannot beat the best so far. The
 * first schedule that it reaches is the greedy one, so stopping early never gives anything worse.
 */
final class Search {
    /**
     * @param stays in the order of placing
     * @param exhaustive false if the effort ran out, so that a better schedule may exist
     */
    record Result(List<Stay> stays, double seconds, boolean exhaustive) {}

    private final Playout playout;
    private final double[] leastSeconds;
    private final long mostEffort;
    private final boolean needsOne;
    private List<Stay> best = List.of();
    private double bestSeconds = Double.POSITIVE_INFINITY;
    private boolean cutShort;

    private Search(Playout playout, long mostEffort, boolean needsOne) {
        this.playout = playout;
        this.mostEffort = mostEffort;
        this.needsOne = needsOne;
        leastSeconds = playout.leastSeconds();
    }

    /** Completes the greedy schedule whatever the effort. Has no stays if some component fits nowhere. */
    static Result whole(Playout playout, long mostEffort) {
        var search = new Search(playout, mostEffort, true);
        search.descend();
        return new Result(search.best, search.bestSeconds, !search.cutShort);
    }

    /** The choice that lets the rest end soonest; the first, if the effort does not reach that far. */
    static Stay bestOf(List<Stay> choices, Playout playout, long mostEffort) {
        if (choices.size() == 1) {
            return choices.getFirst();
        }
        var search = new Search(playout, mostEffort, false);
        search.tryEach(choices);
        return (search.best.isEmpty() ? choices : search.best).getFirst();
    }

    private void descend() {
        double hope = playout.earliestEnd(leastSeconds);
        if (hope >= bestSeconds) {
            return;
        }
        OptionalInt next = playout.next();
        if (next.isEmpty()) {
            best = playout.stays();
            bestSeconds = hope;
            return;
        }
        List<Stay> choices = playout.choices(next.getAsInt());
        // What fits nowhere here fits nowhere in any other branch.
        cutShort |= choices.isEmpty();
        tryEach(choices);
    }

    private void tryEach(List<Stay> choices) {
        for (Stay choice : choices) {
            cutShort |= playout.effort() > mostEffort && !(needsOne && best.isEmpty());
            if (cutShort) {
                return;
            }
            playout.add(choice);
            descend();
            playout.undo();
        }
    }
}
