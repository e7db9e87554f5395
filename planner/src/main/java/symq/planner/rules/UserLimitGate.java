package symq.planner.rules;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;
import symq.model.site.Mode;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.site.Site;
import symq.model.state.State;

/** Keeps each user within the limits of the job's queue, counting jobs in that queue, and of the mode, counting all. */
final class UserLimitGate implements Gate {
    /** @param queue null for all */
    private record Tally(int uid, @Nullable String queue) {}

    private final State state;
    private final Instant now;
    private final Modes modes;
    private final Map<String, RunLimits> byQueue = new HashMap<>();
    private final Map<Tally, Load> loads = new HashMap<>();
    private final boolean inModes;
    private boolean counted;

    UserLimitGate(State state, Instant now, Modes modes) {
        this.state = state;
        this.now = now;
        this.modes = modes;
        for (QueueSpec queue : state.site().queues()) {
            RunLimits limits = queue.perUser();
            if (limits != null) {
                byQueue.put(queue.name(), limits);
            }
        }
        inModes = anyModeLimits(state.site());
    }

    static boolean concerns(Site site) {
        return site.queues().stream().anyMatch(queue -> !queue.perUser().equals(RunLimits.NONE)) || anyModeLimits(site);
    }

    private static boolean anyModeLimits(Site site) {
        return site.modes().stream().anyMatch(mode -> !mode.perUser().equals(RunLimits.NONE));
    }

    @Override
    public Verdict judge(Job job) {
        RunLimits inQueue = byQueue.get(job.queue());
        Wait wait = inQueue == null ? null : objection(job, job.queue(), "queue " + job.queue(), inQueue);
        if (wait == null && inModes) {
            Mode mode = modes.of(job.owner()).at(now).mode();
            wait = objection(job, null, "mode " + mode.name(), mode.perUser());
        }
        return wait == null ? Verdict.ANYWHERE : new Verdict.Closed(wait);
    }

    @Override
    public void started(Job job) {
        Load load = Load.of(job.spec().resources());
        loads.merge(new Tally(job.owner().uid(), null), load, Load::plus);
        loads.merge(new Tally(job.owner().uid(), job.queue()), load, Load::plus);
    }

    private @Nullable Wait objection(Job job, @Nullable String queue, String subject, RunLimits limits) {
        if (limits.equals(RunLimits.NONE)) {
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
        return loads.getOrDefault(new Tally(job.owner().uid(), queue), Load.NONE)
                .objection(subject, limits, job.spec().resources());
    }
}
