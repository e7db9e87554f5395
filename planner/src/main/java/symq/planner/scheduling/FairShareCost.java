package symq.planner.scheduling;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import symq.model.User;
import symq.model.resource.Amounts;
import symq.model.resource.Tally;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.model.state.UsageHistory;

/** The order of the policy {@code fair}: a job's cost in line, of which the lowest goes first. */
final class FairShareCost {
    /** Wide jobs are the harder to fit in later, so they go a little earlier. */
    private static final double WIDTH_EXPONENT = 0.3;

    private static final double HELD_EXPONENT = 4;
    private static final double USER_EXPONENT = 2;
    private static final double GROUP_EXPONENT = 1;
    /** This much priority halves the cost. */
    private static final double PRIORITY_PER_HALVING = 10;
    /** Bounds the penalty of someone who has had the machine to themselves. */
    private static final double LEAST_LEFT = 0.001;

    private final State state;
    private final Instant now;
    private final Predictor predictor;
    private final double everyonesUse;
    private final Map<Integer, Tally> held = new HashMap<>();
    private final Map<Integer, Double> pastPenalty = new HashMap<>();

    FairShareCost(State state, Instant now, Predictor predictor) {
        this.state = state;
        this.now = now;
        this.predictor = predictor;
        everyonesUse = state.recentUse(UsageHistory.EVERYONE, now);
        state.forEachTenant(this::count);
    }

    void count(Tenant tenant) {
        Amounts amounts = tenant.amounts();
        held.computeIfAbsent(tenant.uid(), _ -> new Tally())
                .add(
                        tenant.whole()
                                ? amounts.with(
                                        Amounts.PROCESSORS, state.machine().processorsHeld(tenant.slices()))
                                : amounts);
    }

    /** As a logarithm. The part that is the same for all of a user's jobs is {@link #costOf(User)}. */
    double costOf(JobGroup group) {
        return Math.log(predictor.guess(group.owner(), group.request()).typical())
                - WIDTH_EXPONENT * Math.log((double) group.processors())
                - Math.log(2) * group.priority() / PRIORITY_PER_HALVING;
    }

    double costOf(User user) {
        double past = pastPenalty.computeIfAbsent(
                user.uid(),
                _ -> -USER_EXPONENT * Math.log(leftBy(UsageHistory.userKey(user)))
                        - GROUP_EXPONENT * Math.log(leftBy(UsageHistory.groupKey(state.site(), user))));
        Tally own = held.get(user.uid());
        return own == null ? past : past + HELD_EXPONENT * state.machine().dominantShare(own.sum());
    }

    /** The share of all recent use that was other people's. */
    private double leftBy(String key) {
        return everyonesUse == 0 ? 1 : Math.max(LEAST_LEFT, 1 - state.recentUse(key, now) / everyonesUse);
    }
}
