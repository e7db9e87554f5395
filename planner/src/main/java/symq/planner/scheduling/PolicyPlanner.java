package symq.planner.scheduling;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.model.event.Learning;
import symq.model.job.Job;
import symq.model.site.Policy;
import symq.model.state.State;
import symq.planner.placement.Room;
import symq.planner.rules.Gates;
import symq.planner.rules.Wait;

/** The planner, for each of the site's policies. */
public final class PolicyPlanner implements Planner {
    /**
     * What a new ledger is founded with. Walltimes are too coarse for a component's run of under a second to teach anything,
     * and its transfers may have been quicker than their estimate.
     */
    public static final Learning LEARNING = new Learning(Duration.ofDays(7), 30, 1000, 200, 0.5, 1, 0.1);

    private final @Nullable Policy forced;

    /** Follows the policy of the mode in force. */
    public PolicyPlanner() {
        this(null);
    }

    public PolicyPlanner(@Nullable Policy forced) {
        this.forced = forced;
    }

    @Override
    public Plan plan(State state, Instant now) {
        if (!state.anyWantsStart()) {
            return new Plan(List.of(), null);
        }
        var gates = new Gates(state, now);
        Room room = Room.now(state);
        List<Plan.Start> starts = room.isFull() || state.narrowestWaiting() > room.freeProcessors()
                ? List.of()
                : new Pass(state, now, room, gates, policy(gates), null).run();
        return new Plan(starts, gates.nextChange().orElse(null));
    }

    /** Makes the same plan, once a question needs it, and keeps its reasons. */
    public PlanExplanation explain(State state, Instant now) {
        return explain(state, now, true);
    }

    /** As {@link #explain}, for a listing that shows no expected starts: those are most of the cost. */
    public Function<Job, Wait> reasons(State state, Instant now) {
        PlanExplanation explanation = explain(state, now, false);
        return job -> explanation.of(job).why();
    }

    private PlanExplanation explain(State state, Instant now, boolean withStarts) {
        return new PlanExplanation(state, now, withStarts, explanation -> {
            var gates = new Gates(state, now);
            var _ = new Pass(state, now, Room.now(state), gates, policy(gates), explanation).run();
        });
    }

    private Policy policy(Gates gates) {
        return forced != null ? forced : gates.policy();
    }
}
