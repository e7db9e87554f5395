package symq.planner.placement.ranks;

/** The steps that a search has left. Steps, since every manager must stop at the same place. */
final class StepLimit {
    private long left;

    StepLimit(long steps) {
        left = steps;
    }

    void spend(long steps) {
        left -= steps;
    }

    boolean allows(long steps) {
        return steps <= left;
    }

    boolean isSpent() {
        return left <= 0;
    }
}
