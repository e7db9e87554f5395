package symq.planner.rules;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Amounts;
import symq.model.resource.Misfit.Quantity;
import symq.model.resource.Resources;
import symq.model.rule.Limit;
import symq.model.rule.RuleViolation;
import symq.model.site.Catalog;
import symq.model.site.RunLimits;

/** What some jobs have running, against the limits on them. */
record RunningTotal(long jobs, Amounts amounts) {
    static final RunningTotal NONE = new RunningTotal(0, Amounts.NONE);

    static RunningTotal of(Resources request) {
        return new RunningTotal(1, request.total());
    }

    RunningTotal plus(RunningTotal other) {
        return new RunningTotal(jobs + other.jobs, amounts.plus(other.amounts));
    }

    /** The limit that the request alone is beyond. */
    static @Nullable RuleViolation violation(
            Catalog catalog, Limit.Scope scope, String setBy, RunLimits limits, Resources request) {
        return NONE.objection(catalog, scope, setBy, limits, request) instanceof WaitReason.Violates(var rule)
                ? rule
                : null;
    }

    /** The first limit that the request would take this total beyond. */
    @Nullable
    WaitReason objection(Catalog catalog, Limit.Scope scope, String setBy, RunLimits limits, Resources request) {
        Map<String, Long> caps = limits.amounts().byName();
        if (!caps.isEmpty()) {
            Amounts asked = request.total();
            for (Map.Entry<String, Long> cap : caps.entrySet()) {
                String name = cap.getKey();
                if (asked.get(name) > 0 && asked.get(name) > cap.getValue() - amounts.get(name)) {
                    Quantity most = catalog.quantity(name, cap.getValue());
                    return beyond(new Limit(scope, setBy, most), amounts.get(name), asked.get(name));
                }
            }
        }
        Integer most = limits.jobs();
        return most == null || jobs < most
                ? null
                : beyond(new Limit(scope, setBy, new Quantity(Limit.JOBS, most, false)), jobs, 1);
    }

    private static WaitReason beyond(Limit limit, long used, long asked) {
        return asked > limit.most().amount()
                ? new WaitReason.Violates(new RuleViolation.OverLimit(limit, asked))
                : new WaitReason.LimitReached(limit, used, asked);
    }
}
