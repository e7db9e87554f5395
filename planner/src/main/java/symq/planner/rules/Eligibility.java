package symq.planner.rules;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import symq.model.User;
import symq.model.job.JobSpec;
import symq.model.resource.Resources;
import symq.model.rule.Limit;
import symq.model.rule.RuleViolation;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.state.State;
import symq.planner.placement.ExclusiveShare;
import symq.planner.placement.Feasibility;

/** Whether the gates could ever let a job through. It asks them, so admission and planning cannot disagree. */
public final class Eligibility {
    private Eligibility() {}

    /** @param spec with its queue's defaults filled in */
    public static Optional<RuleViolation> violation(State state, User owner, QueueSpec queue, JobSpec spec) {
        return tooMuch(state, owner, queue, spec)
                .or(() -> tooMuchToHold(state, owner, queue, spec))
                .or(() -> noStretch(state, owner, queue, spec));
    }

    private static Optional<RuleViolation> tooMuch(State state, User owner, QueueSpec queue, JobSpec spec) {

        Resources request = spec.resources();
        return Optional.ofNullable(RunningTotal.violation(
                        state,
                        Limit.Scope.USER_IN_QUEUE,
                        queue.name(),
                        spec.demand().preemptible() ? RunLimits.NONE : queue.perUser(),
                        request))
                .or(() -> Optional.ofNullable(
                        RunningTotal.violation(state, Limit.Scope.ALL_IN_QUEUE, queue.name(), queue.total(), request)))
                .or(() -> Optional.ofNullable(new BudgetGate(state, state.time()).violation(owner, spec)));
    }

    /** Placement prefers the smallest fields, so this is about the least that an exclusive job would hold. */
    private static Optional<RuleViolation> tooMuchToHold(State state, User owner, QueueSpec queue, JobSpec spec) {
        if (!ExclusiveShare.appliesTo(spec.resources())) {
            return Optional.empty();
        }
        return Feasibility.heldWhenIdle(state.machine(), queue, spec.resources())
                .flatMap(held -> tooMuch(state, owner, queue, spec.withResources(held)))
                .map(RuleViolation.AsExclusive::new);
    }

    private static Optional<RuleViolation> noStretch(State state, User owner, QueueSpec queue, JobSpec spec) {
        if (state.site().modes().isEmpty()) {
            return Optional.empty();
        }
        Instant from = Collections.max(
                List.of(state.time(), requireNonNullElse(spec.demand().notBefore(), state.time())));
        var rules = new PreemptionRules(state);
        var check = new ModeCheck(
                state,
                new Modes(state).of(owner),
                ModeCheck.Applicant.of(rules, queue.name(), spec, rules.mannerOf(queue.name(), spec)));
        return check.startingAt(from) instanceof ModeCheck.Barred barred
                        && check.firstStartFrom(from).isEmpty()
                ? Optional.of(new RuleViolation.InEveryMode(barred.rule()))
                : Optional.empty();
    }
}
