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

    private final Schedule schedule;
    private final double[] leastSeconds;
    private final long mostEffort;
    private final boolean needsOne;
    private List<Stay> best = List.of();
    private double bestSeconds = Double.POSITIVE_INFINITY;
    private boolean cutShort;

    private Search(Schedule schedule, long mostEffort, boolean needsOne) {
        this.schedule = schedule;
        this.mostEffort = mostEffort;
        this.needsOne = needsOne;
        leastSeconds = schedule.leastSeconds();
    }

    /** Completes the greedy schedule whatever the effort. Has no stays if some component fits nowhere. */
    static Result whole(Schedule schedule, long mostEffort) {
        var search = new Search(schedule, mostEffort, true);
        search.descend();
        return new Result(search.best, search.bestSeconds, !search.cutShort);
    }

    /** The choice that lets the rest end soonest; the first, if the effort does not reach that far. */
    static Stay bestOf(List<Stay> choices, Schedule schedule, long mostEffort) {
        if (choices.size() == 1) {
            return choices.getFirst();
        }
        var search = new Search(schedule, mostEffort, false);
        search.tryEach(choices);
        return (search.best.isEmpty() ? choices : search.best).getFirst();
    }

    private void descend() {
        double hope = schedule.earliestEnd(leastSeconds);
        if (hope >= bestSeconds) {
            return;
        }
        OptionalInt next = schedule.next();
        if (next.isEmpty()) {
            best = schedule.stays();
            bestSeconds = hope;
            return;
        }
        List<Stay> choices = schedule.choices(next.getAsInt());
        // What fits nowhere here fits nowhere in any other branch.
        cutShort |= choices.isEmpty();
        tryEach(choices);
    }

    private void tryEach(List<Stay> choices) {
        for (Stay choice : choices) {
            cutShort |= schedule.effort() > mostEffort && !(needsOne && best.isEmpty());
            if (cutShort) {
                return;
            }
            schedule.add(choice);
            descend();
            schedule.undo();
        }
    }
}
