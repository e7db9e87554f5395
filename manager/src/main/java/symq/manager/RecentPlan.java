package symq.manager;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import symq.model.Position;
import symq.model.state.State;
import symq.planner.scheduling.Plan;
import symq.planner.scheduling.Planner;

/** Saves planning again for a state in which nothing could start a moment ago. */
final class RecentPlan implements Planner {
    /** Time alone changes priorities, at instants that no plan names. */
    private static final Duration GOOD_FOR = Duration.ofSeconds(1);

    private record Kept(Position position, Instant from, Instant until, Plan plan) {}

    private final Planner planner;
    private volatile @Nullable Kept kept;

    RecentPlan(Planner planner) {
        this.planner = planner;
    }

    @Override
    public Plan plan(State state, Instant now) {
        // Only a state to which no event has been added is known by its position.
        if (!state.isFresh()) {
            return planner.plan(state, now);
        }
        Kept last = kept;
        if (last != null
                && last.position().equals(state.position())
                && !now.isBefore(last.from())
                && now.isBefore(last.until())) {
            return last.plan();
        }
        Plan plan = planner.plan(state, now);
        Instant until = now.plus(GOOD_FOR);
        Instant change = plan.nextChange();
        kept = plan.actions().isEmpty()
                ? new Kept(state.position(), now, change != null && change.isBefore(until) ? change : until, plan)
                : null;
        return plan;
    }
}
