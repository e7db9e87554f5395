package symq.planner.rules;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Amounts;
import symq.model.resource.Misfit.Quantity;
import symq.model.resource.Resources;
import symq.model.rule.Limit;
import symq.model.rule.RuleViolation;
import symq.model.site.Catalog;
import symq.model.site.Machine;
import symq.model.site.RunLimits;
import symq.model.state.State;

/**
 * What some jobs have running, against the limits on them.
 *
 * @param gpus in place of those in {@code amounts}: a share counts as its part of a card
 */
record RunningTotal(long jobs, Amounts amounts, double gpus) {
    static final RunningTotal NONE = new RunningTotal(0, Amounts.NONE, 0);

    /** Parts that make a whole card may add up to a hair more. */
    private static final double ROUNDING = 1e-9;

    static RunningTotal of(Machine machine, Resources request) {
        return new RunningTotal(1, request.total(), machine.gpusOf(request));
    }

    RunningTotal plus(RunningTotal other) {
        return new RunningTotal(jobs + other.jobs, amounts.plus(other.amounts), gpus + other.gpus);
    }

    /** The limit that the request alone is beyond. */
    static @Nullable RuleViolation violation(
            State state, Limit.Scope scope, String setBy, RunLimits limits, Resources request) {
        boolean ofUser = scope == Limit.Scope.USER_IN_QUEUE || scope == Limit.Scope.USER_IN_MODE;
        var alone =
                ofUser ? of(state.machine(), request) : new RunningTotal(1, request.total(), (double) request.gpus());
        return NONE.objection(state.site().catalog(), scope, setBy, limits, alone)
                        instanceof WaitReason.Violates(var rule)
                ? rule
                : null;
    }

    /** The first limit that one more job would take this total beyond. */
    @Nullable
    WaitReason objection(Catalog catalog, Limit.Scope scope, String setBy, RunLimits limits, RunningTotal more) {
        for (Map.Entry<String, Long> cap : limits.amounts().byName().entrySet()) {
            String name = cap.getKey();
            boolean over = name.equals(Amounts.GPUS)
                    ? gpus + more.gpus > cap.getValue() + ROUNDING
                    : more.get(name) > cap.getValue() - get(name);
            if (over && more.get(name) > 0) {
                return beyond(
                        new Limit(scope, setBy, catalog.quantity(name, cap.getValue())), get(name), more.get(name));
            }
        }
        Integer most = limits.jobs();
        return most == null || jobs < most
                ? null
                : beyond(new Limit(scope, setBy, new Quantity(Limit.JOBS, most, false)), jobs, 1);
    }

    private long get(String resource) {
        return resource.equals(Amounts.GPUS) ? (long) Math.ceil(gpus - ROUNDING) : amounts.get(resource);
    }

    private static WaitReason beyond(Limit limit, long used, long asked) {
        return asked > limit.most().amount()
                ? new WaitReason.Violates(new RuleViolation.OverLimit(limit, asked))
                : new WaitReason.LimitReached(limit, used, asked);
    }
}
