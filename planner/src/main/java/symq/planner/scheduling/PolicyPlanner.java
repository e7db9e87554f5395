package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.event.Learning;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.outcome.MadeWayFor;
import symq.model.site.Mode;
import symq.model.site.Policy;
import symq.model.state.State;
import symq.planner.placement.Room;
import symq.planner.rules.PreemptionRules;
import symq.planner.rules.Vacating;
import symq.planner.rules.Wait;

/** The planner, for each of the site's policies. */
public final class PolicyPlanner implements Planner {
    /**
     * What a new ledger is founded with. Walltimes are too coarse for a component's run of under a second to teach anything,
     * and its transfers may have been quicker than their estimate.
     */
    public static final Learning LEARNING = new Learning(Duration.ofDays(7), 30, 5000, 200, 0.5, 1, 0.1);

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
        boolean unsettled = !state.keptRooms().isEmpty() || !state.jobsLending().isEmpty();
        return state.anyWantsStart() || unsettled || Vacating.concerns(state.site())
                ? plan(state, now, PlanNotes.NONE)
                : new Plan(List.of(), null);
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
            var _ = plan(state, now, notes);
        });
    }

    Plan plan(State state, Instant now, PlanNotes notes) {
        var rules = new PreemptionRules(state);
        var vacating = new Vacating(state, now, rules);
        var allotment = new Allotment(state, now, rules);
        var actions = new ArrayList<Plan.Action>(vacate(state, rules, vacating));
        Room room = allotment.room();
        boolean mayStart = !room.isFull() && state.narrowestWaiting() <= room.freeProcessors();
        boolean lineMatters = notes.wanted() || mayStart || (rules.mayApply() && state.anyWantsStart());
        if (lineMatters || !state.keptRooms().isEmpty() || !state.jobsLending().isEmpty()) {
            List<List<JobGroup>> line =
                    lineMatters ? new WaitingLine(state, allotment.gates()).ofEveryone() : List.of();
            Policy policy = forced != null ? forced : allotment.gates().policy();
            var preemptor =
                    new Preemptor(allotment, line.stream().mapToInt(List::size).sum());
            if (!actions.isEmpty()) {
                preemptor.pause();
            }
            actions.addAll(new Pass(allotment, SchedulingPolicy.of(policy, allotment, line), preemptor, notes)
                    .run(line, new Resumptions(allotment, vacating)));
        }
        Instant nextChange = Stream.concat(allotment.gates().nextChange().stream(), vacating.nextChange().stream())
                .min(Comparator.naturalOrder())
                .orElse(null);
        return new Plan(List.copyOf(actions), nextChange);
    }

    /** One that is suspended for a job stays so for the mode. */
    private static List<Plan.Preempt> vacate(State state, PreemptionRules rules, Vacating vacating) {
        if (!rules.mayApply() || !Vacating.concerns(state.site())) {
            return List.of();
        }
        var actions = new ArrayList<Plan.Preempt>();
        for (Job job : state.jobsUnderWay()) {
            Attempt attempt = requireNonNull(job.attempt());
            Preemption.Manner manner = rules.mannerOf(job);
            Preemption earlier = attempt.preemption();
            boolean there = PreemptionRules.isInPlace(attempt)
                    && (earlier == null || earlier.occasion() instanceof MadeWayFor.Job);
            Mode mode = manner != null && there ? vacating.modeToLeaveFor(job, manner) : null;
            if (manner != null && mode != null) {
                actions.add(Plan.Preempt.of(job, new MadeWayFor.Mode(mode.name()), manner, rules));
            }
        }
        return actions;
    }
}
