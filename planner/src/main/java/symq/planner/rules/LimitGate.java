package symq.planner.rules;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;
import symq.model.rule.Limit;
import symq.model.rule.RuleViolation;
import symq.model.site.Catalog;
import symq.model.site.Mode;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.site.Site;
import symq.model.state.State;

/**
 * Keeps each user within the limits of the job's queue, counting jobs in that queue, and of the mode, counting all. Of a
 * queue's cap over all users it bars only a job that is beyond it alone: the others stay in line, so that they can be booked.
 * A preemptible job is outside its owner's limits, and within the cap.
 */
final class LimitGate implements Gate {
    /** @param queue null for all */
    private record Tally(int uid, @Nullable String queue) {}

    private final State state;
    private final Catalog catalog;
    private final Instant now;
    private final Modes modes;
    private final Map<String, QueueSpec> queues = new HashMap<>();
    private final Map<Tally, RunningTotal> totals = new HashMap<>();
    private final boolean inModes;
    private boolean counted;

    LimitGate(State state, Instant now, Modes modes) {
        this.state = state;
        this.now = now;
        this.modes = modes;
        catalog = state.site().catalog();
        state.site().queues().forEach(queue -> queues.put(queue.name(), queue));
        inModes = anyModeLimits(state.site());
    }

    static boolean concerns(Site site) {
        return anyModeLimits(site)
                || site.queues().stream()
                        .anyMatch(queue -> !queue.perUser().equals(RunLimits.NONE)
                                || !queue.total().equals(RunLimits.NONE));
    }

    private static boolean anyModeLimits(Site site) {
        return site.modes().stream().anyMatch(mode -> !mode.perUser().equals(RunLimits.NONE));
    }

    @Override
    public Verdict judge(Job job) {
        QueueSpec queue = queues.get(job.queue());
        WaitReason why = null;
        if (queue != null) {
            RuleViolation alone = queue.total().equals(RunLimits.NONE)
                    ? null
                    : RunningTotal.violation(
                            state,
                            Limit.Scope.ALL_IN_QUEUE,
                            queue.name(),
                            queue.total(),
                            job.spec().resources());
            why = alone != null
                    ? new WaitReason.Violates(alone)
                    : objection(job, Limit.Scope.USER_IN_QUEUE, queue.name(), queue.perUser());
        }
        if (why == null && inModes) {
            Mode mode = modes.of(job.owner()).at(now).mode();
            why = objection(job, Limit.Scope.USER_IN_MODE, mode.name(), mode.perUser());
        }
        return why == null ? Verdict.ANYWHERE : Verdict.closed(why, null);
    }

    @Override
    public void started(Job job) {
        if (job.demand().preemptible()) {
            return;
        }
        RunningTotal one = RunningTotal.of(state.machine(), job.spec().resources());
        totals.merge(new Tally(job.owner().uid(), null), one, RunningTotal::plus);
        totals.merge(new Tally(job.owner().uid(), job.queue()), one, RunningTotal::plus);
    }

    private @Nullable WaitReason objection(Job job, Limit.Scope scope, String setBy, RunLimits limits) {
        if (limits.equals(RunLimits.NONE) || job.demand().preemptible()) {
            return null;
        }
        if (!counted) {
            counted = true;
            // A stranded job is waiting for its rerun, and must not stand in its own way.
            state.jobsUnderWay().stream()
                    .filter(other -> !requireNonNull(other.attempt()).stranded())
                    .forEach(other -> started(
                            Gates.holding(other, requireNonNull(other.attempt()).slices())));
        }
        var tally = new Tally(job.owner().uid(), scope == Limit.Scope.USER_IN_QUEUE ? setBy : null);
        return totals.getOrDefault(tally, RunningTotal.NONE)
                .objection(
                        catalog,
                        scope,
                        setBy,
                        limits,
                        RunningTotal.of(state.machine(), job.spec().resources()));
    }
}
