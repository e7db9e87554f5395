package symq.planner.rules;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import symq.model.User;
import symq.model.job.JobSpec;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.state.State;
import symq.planner.placement.ExclusiveShare;
import symq.planner.placement.Feasibility;

/** Whether the gates could ever let a job through. It asks them, so admission and planning cannot disagree. */
public final class Eligibility {
    private Eligibility() {}

    /** @param spec with its queue's defaults filled in */
    public static Optional<String> whyNever(State state, User owner, QueueSpec queue, JobSpec spec) {
        RunLimits limits = queue.perUser();
        return Optional.ofNullable(Load.NONE.objection("queue " + queue.name(), limits, spec.resources()))
                .or(() -> Optional.ofNullable(new BudgetGate(state, state.time()).never(owner, spec)))
                .or(() -> tooMuchToHold(state, owner, queue, spec))
                .or(() -> noStretch(state, owner, queue, spec))
                .map(wait -> wait.reason() + (wait.remedy().isEmpty() ? "" : "; " + wait.remedy()));
    }

    /** Placement prefers the smallest fields, so this is about the least that an exclusive job would hold. */
    private static Optional<Wait> tooMuchToHold(State state, User owner, QueueSpec queue, JobSpec spec) {
        if (!ExclusiveShare.appliesTo(spec.resources())) {
            return Optional.empty();
        }
        RunLimits limits = queue.perUser();
        return Feasibility.heldWhenIdle(state.machine(), queue, spec.resources())
                .flatMap(held -> Optional.ofNullable(Load.NONE.objection("queue " + queue.name(), limits, held))
                        .or(() -> Optional.ofNullable(new BudgetGate(state, state.time())
                                .never(owner, spec.inQueue(queue.name()).withResources(held)))))
                .map(Gates::ofExclusive);
    }

    private static Optional<Wait> noStretch(State state, User owner, QueueSpec queue, JobSpec spec) {
        if (state.site().modes().isEmpty()) {
            return Optional.empty();
        }
        Instant from = Collections.max(
                List.of(state.time(), requireNonNullElse(spec.demand().notBefore(), state.time())));
        var passage = new Passage(state, new Modes(state).of(owner), queue.name(), spec.resources());
        return passage.startingAt(from) instanceof Passage.Barred barred
                        && passage.firstStartFrom(from).isEmpty()
                ? Optional.of(
                        new Wait("it fits no stretch of the coming year: " + barred.reason(), barred.remedy(), null))
                : Optional.empty();
    }
}
