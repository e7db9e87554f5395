package symq.planner.rules;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Preemption.Manner;
import symq.model.job.WarningSignal;
import symq.model.site.Host;
import symq.model.site.QueueSpec;
import symq.model.state.State;

/**
 * Which jobs give way, to whom, how, and in what time.
 *
 * <p>Every job has a <em>tier</em>: the priority of its queue, with all preemptible jobs below all others. A job gives way only
 * to one of higher tier, so no two can push each other aside in turn. The line is served by tier too.
 */
public final class PreemptionRules {
    /** Where the queue sets no grace, so that a job cannot hold on for long by asking for an early warning. */
    private static final Duration LONGEST_OWN_GRACE = Duration.ofMinutes(5);

    /** Below any difference between two priorities. */
    private static final long PREEMPTIBLE = -(1L << 33);

    private final State state;
    private final Map<String, QueueSpec> queues = new HashMap<>();

    /** Of the queues whose jobs give way. */
    private final long lowestPriority;

    public PreemptionRules(State state) {
        this.state = state;
        state.site().usableQueues().forEach(queue -> queues.put(queue.name(), queue));
        lowestPriority = queues.values().stream()
                .filter(queue -> queue.givingWay().manner() != null)
                .mapToLong(QueueSpec::priority)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    /** False if it is plain that no running job can give way. */
    public boolean mayApply() {
        return lowestPriority < Long.MAX_VALUE || state.anyPreemptibleUnderWay();
    }

    /** False if it is plain that none gives way to a job of that tier. */
    public boolean mayApplyTo(long tier) {
        return isOfPreemptible(tier)
                ? state.anyPreemptibleUnderWay() && tier - PREEMPTIBLE > lowestPriority
                : state.anyPreemptibleUnderWay() || tier > lowestPriority;
    }

    private static boolean isOfPreemptible(long tier) {
        return tier < PREEMPTIBLE / 2;
    }

    public long tierOf(Job job) {
        return tierOf(job.queue(), job.demand().preemptible());
    }

    public long tierOf(String queue, boolean preemptible) {
        return tierOf(queues.get(queue), preemptible);
    }

    private static long tierOf(@Nullable QueueSpec queue, boolean preemptible) {
        return (queue == null ? 0 : queue.priority()) + (preemptible ? PREEMPTIBLE : 0);
    }

    /** How the job gives way, when it does; null if it never does. One that has made way too often stays. */
    public @Nullable Manner mannerOf(Job job) {
        if (job.attempt() != null && job.attempt().lendsProcessors()) {
            // Whatever the site has come to say since, it cannot run out a grace on processors that are another's.
            return Manner.SUSPEND;
        }
        boolean wornOut = job.setbacks().size() >= Limits.REQUEUES_PER_JOB
                && job.preemptions().size() >= Limits.REQUEUES_PER_JOB;
        return wornOut ? null : mannerOf(job.queue(), job.spec());
    }

    /** A reservation's queue is none of the site's, so its jobs never give way. */
    @Nullable
    Manner mannerOf(String queueName, JobSpec spec) {
        QueueSpec queue = queues.get(queueName);
        if (queue == null) {
            return null;
        }
        Manner manner =
                spec.demand().preemptible() ? Manner.REQUEUE : queue.givingWay().manner();
        return manner == Manner.REQUEUE && !spec.rerunnable() ? null : manner;
    }

    /** How the job gives way to a job of that tier; null if it does not. */
    public @Nullable Manner mannerOf(Job job, long toTier) {
        QueueSpec queue = queues.get(job.queue());
        // Among preemptible jobs, only the queue's word counts.
        boolean yields = queue != null
                && tierOf(queue, job.demand().preemptible()) < toTier
                && (queue.givingWay().manner() != null || (job.demand().preemptible() && !isOfPreemptible(toTier)));
        return yields ? mannerOf(job) : null;
    }

    public Duration graceOf(Job job, Manner manner) {
        return graceOf(job.queue(), job.spec(), manner);
    }

    Duration graceOf(String queueName, JobSpec spec, Manner manner) {
        if (manner == Manner.SUSPEND) {
            return Duration.ZERO;
        }
        Duration set = graceSetFor(queueName);
        if (set != null) {
            return set;
        }
        WarningSignal warning = spec.warningSignal();
        return warning == null
                ? state.site().settings().killDelayOf(spec)
                : Collections.min(List.of(warning.before(), LONGEST_OWN_GRACE));
    }

    public @Nullable Duration graceSetFor(String queueName) {
        QueueSpec queue = queues.get(queueName);
        return queue == null ? null : queue.givingWay().grace();
    }

    /** For a job that is in its grace, or is being ended. */
    public Instant dueToBeGone(Job job) {
        Attempt attempt = requireNonNull(job.attempt());
        return attempt.inGrace()
                ? requireNonNull(attempt.preemption())
                        .since()
                        .plus(attempt.preemption().grace())
                : job.modified().plus(state.site().settings().killDelayOf(job.spec()));
    }

    /** Whether the attempt can be told to make way: it is not on its way out already, nor in an operator's hands. */
    public static boolean isInPlace(Attempt attempt) {
        return !attempt.inGrace() && !attempt.ending() && !attempt.stranded() && attempt.suspendedBy() == null;
    }

    /** Whether all its hosts will hear. What an attempt holds comes free only once all of them have let go. */
    public boolean isHeard(Attempt attempt) {
        for (Attempt.Part part : attempt.parts()) {
            if (state.host(part.host()).orElseThrow().contact() != Host.Contact.UP) {
                return false;
            }
        }
        return true;
    }
}
