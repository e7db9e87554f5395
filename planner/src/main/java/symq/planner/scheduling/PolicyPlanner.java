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
        var allotment = new Allotment(state, now, new Gates(state, now));
        Room room = allotment.room();
        List<Plan.Action> actions = room.isFull() || state.narrowestWaiting() > room.freeProcessors()
                ? List.of()
                : pass(allotment, PlanNotes.NONE);
        return new Plan(actions, allotment.gates().nextChange().orElse(null));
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
        return new PlanExplanation(state, now, withStarts, notes -> {
            var _ = pass(new Allotment(state, now, new Gates(state, now)), notes);
        });
    }

    private List<Plan.Action> pass(Allotment allotment, PlanNotes notes) {
        List<List<JobGroup>> line = new WaitingLine(allotment.state(), allotment.gates()).ofEveryone();
        Policy policy = forced != null ? forced : allotment.gates().policy();
        return new Pass(allotment, SchedulingPolicy.of(policy, allotment, line), notes).run(line);
    }
}
