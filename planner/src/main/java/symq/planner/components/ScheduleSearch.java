package symq.planner.components;

import java.util.List;
import java.util.OptionalInt;

/**
 * Tries every choice for every component, depth first, and leaves a branch once it cannot beat the best so far. The
 * first schedule that it reaches is the greedy one, so stopping early never gives anything worse.
 */
final class ScheduleSearch {
    /**
     * @param runs in the order of placing
     * @param exhaustive false if the effort ran out, so that a better schedule may exist
     */
    record Result(List<ComponentRun> runs, double seconds, boolean exhaustive) {}

    private final PartialSchedule schedule;
    private final double[] leastSeconds;
    private final long mostEffort;
    private final boolean needsOne;
    private List<ComponentRun> best = List.of();
    private double bestSeconds = Double.POSITIVE_INFINITY;
    private boolean cutShort;

    private ScheduleSearch(PartialSchedule schedule, long mostEffort, boolean needsOne) {
        this.schedule = schedule;
        this.mostEffort = mostEffort;
        this.needsOne = needsOne;
        leastSeconds = schedule.leastSeconds();
    }

    /** Completes the greedy schedule whatever the effort. Has no runs if some component fits nowhere. */
    static Result whole(PartialSchedule schedule, long mostEffort) {
        var search = new ScheduleSearch(schedule, mostEffort, true);
        search.descend();
        return new Result(search.best, search.bestSeconds, !search.cutShort);
    }

    /** The choice that lets the rest end soonest; the first, if the effort does not reach that far. */
    static ComponentRun bestOf(List<ComponentRun> choices, PartialSchedule schedule, long mostEffort) {
        if (choices.size() == 1) {
            return choices.getFirst();
        }
        var search = new ScheduleSearch(schedule, mostEffort, false);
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
            best = schedule.runs();
            bestSeconds = hope;
            return;
        }
        List<ComponentRun> choices = schedule.choices(next.getAsInt());
        // What fits nowhere here fits nowhere in any other branch.
        cutShort |= choices.isEmpty();
        tryEach(choices);
    }

    private void tryEach(List<ComponentRun> choices) {
        for (ComponentRun choice : choices) {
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
