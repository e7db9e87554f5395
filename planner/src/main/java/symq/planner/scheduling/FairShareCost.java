package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import symq.model.User;
import symq.model.resource.Amounts;
import symq.model.resource.Tally;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.model.state.UsageHistory;

/** The order of the policy {@code fair}: a job's cost in line, of which the lowest goes first. */
final class FairShareCost {
    /**
     * What a job of the whole machine gains by the time that it is overdue. Wide jobs gain most, since they need a booking to
     * start at all, and a soft one early costs others less than a firm one late.
     */
    private static final double AGE_EXPONENT = 8;

    /** More of a user's jobs than this share what so many would gain, so that an old backlog does not pass a newcomer. */
    private static final double AGEING_JOBS = 10;

    private static final double HELD_EXPONENT = 4;
    private static final double USER_EXPONENT = 2;
    private static final double GROUP_EXPONENT = 1;
    /** This much priority halves the cost. */
    private static final double PRIORITY_PER_HALVING = 10;
    /** Bounds the penalty of someone who has had the machine to themselves. */
    private static final double LEAST_LEFT = 0.001;

    private static final class Holdings {
        final Tally amounts = new Tally();
        double gpus;
    }

    private final State state;
    private final Instant now;
    private final Predictor predictor;
    private final OverdueRule waits;
    private final double everyonesUse;
    private final Map<Integer, Long> waitingJobs = new HashMap<>();
    private final Map<Integer, Holdings> held = new HashMap<>();
    private final Map<Integer, Double> pastPenalty = new HashMap<>();

    /** @param line a list of groups for each user */
    FairShareCost(State state, Instant now, Predictor predictor, OverdueRule waits, List<List<JobGroup>> line) {
        this.state = state;
        this.now = now;
        this.predictor = predictor;
        this.waits = waits;
        for (List<JobGroup> groups : line) {
            long jobs = 0;
            for (JobGroup group : groups) {
                jobs += group.sizeWithTasks();
            }
            if (jobs > 0) {
                waitingJobs.put(groups.getFirst().owner().uid(), jobs);
            }
        }
        everyonesUse = state.recentUse(UsageHistory.EVERYONE, now);
        state.forEachTenant(this::count);
    }

    void count(Tenant tenant) {
        Amounts amounts = tenant.amounts();
        Holdings own = held.computeIfAbsent(tenant.uid(), _ -> new Holdings());
        own.gpus += tenant.gpus();
        own.amounts.add(
                tenant.whole()
                        ? amounts.with(Amounts.PROCESSORS, state.machine().processorsHeld(tenant.slices()))
                        : amounts);
    }

    /** As a logarithm. The part that is the same for all of a user's jobs is {@link #costOf(User)}. */
    double costOf(JobGroup group) {
        return Math.log(predictor.guess(group.owner(), group.request()).typical())
                - gainByWaiting(group)
                - Math.log(2) * group.priority() / PRIORITY_PER_HALVING;
    }

    private double gainByWaiting(JobGroup group) {
        return AGE_EXPONENT
                * waits.ageOf(requireNonNull(group.first()))
                * Math.sqrt(state.machine().dominantShare(group.request()))
                * Math.min(
                        1, AGEING_JOBS / waitingJobs.getOrDefault(group.owner().uid(), 1L));
    }

    double costOf(User user) {
        double past = pastPenalty.computeIfAbsent(
                user.uid(),
                _ -> -USER_EXPONENT * Math.log(leftBy(UsageHistory.userKey(user)))
                        - GROUP_EXPONENT * Math.log(leftBy(UsageHistory.groupKey(state.site(), user))));
        Holdings own = held.get(user.uid());
        return own == null ? past : past + HELD_EXPONENT * state.machine().dominantShare(own.amounts.sum(), own.gpus);
    }

    /** The share of all recent use that was other people's. */
    private double leftBy(String key) {
        return everyonesUse == 0 ? 1 : Math.max(LEAST_LEFT, 1 - state.recentUse(key, now) / everyonesUse);
    }
}
