package symq.model.event;

import java.time.Duration;

/**
 * The figures by which replay sums up ended jobs for the planner. The planner chooses them, and the ledger carries them, so
 * that a release with other ideas still replays an old ledger to the same state.
 *
 * @param halfLife of past use, for fair share
 * @param runsKept of each user's, for predictions
 * @param lengthsWindow about how many jobs the site's mean lengths cover
 * @param pacesKept of each user's components
 * @param paceWeight of a component's newest run against all before it
 * @param shortestPaceSeconds a component's run counts as at least this long
 * @param leastComputingShare of a component's run, however long its transfers were estimated to take
 */
public record Learning(
        Duration halfLife,
        int runsKept,
        int lengthsWindow,
        int pacesKept,
        double paceWeight,
        double shortestPaceSeconds,
        double leastComputingShare) {
    /** For a state that no ledger has founded: as little is remembered as can be. */
    public static final Learning NONE = new Learning(Duration.ofSeconds(1), 0, 1, 0, 1, 1, 1);

    public Learning {
        if (!(halfLife.toSeconds() > 0
                && runsKept >= 0
                && lengthsWindow > 0
                && pacesKept >= 0
                && paceWeight > 0
                && paceWeight <= 1
                && shortestPaceSeconds > 0
                && Double.isFinite(shortestPaceSeconds)
                && leastComputingShare >= 0
                && leastComputingShare <= 1)) {
            throw new IllegalArgumentException("a figure for learning from ended jobs is out of range");
        }
    }
}
