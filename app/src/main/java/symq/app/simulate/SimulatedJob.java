package symq.app.simulate;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.accounting.Preemptions;
import symq.accounting.report.ChartedRun;
import symq.app.simulate.Trace.TraceJob;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.outcome.MadeWayFor;

/** What only its host would know of a job: how much work it has left, and what it has been through. */
final class SimulatedJob {
    private final TraceJob traced;
    private final Instant origin;
    private final boolean canGiveWay;
    private final List<Preemptions.Suspension> suspensionsOfRun = new ArrayList<>();

    /** As of the start of its current run. */
    private Duration left;

    private Instant ready;
    private @Nullable Instant firstStart;
    private int preemptions;
    private int suspensions;
    private Duration lost = Duration.ZERO;

    SimulatedJob(TraceJob traced, Instant origin, boolean canGiveWay) {
        this.traced = traced;
        this.origin = origin;
        this.canGiveWay = canGiveWay;
        left = Duration.ofSeconds(traced.run());
        ready = origin.plusSeconds(traced.submit());
    }

    boolean canGiveWay() {
        return canGiveWay;
    }

    boolean hasStarted() {
        return firstStart != null;
    }

    /** Notes that the attempt has started, been told to make way, or been resumed. */
    void follow(Attempt attempt, Instant now, Function<MadeWayFor, String> names) {
        firstStart = firstStart == null ? now : firstStart;
        boolean wasSuspended =
                !suspensionsOfRun.isEmpty() && suspensionsOfRun.getLast().to() == null;
        if (attempt.lendsProcessors() && !wasSuspended) {
            suspensions++;
            String occasion = names.apply(requireNonNull(attempt.preemption()).occasion());
            suspensionsOfRun.add(new Preemptions.Suspension(occasion, now.toEpochMilli(), null));
        } else if (!attempt.lendsProcessors() && wasSuspended) {
            Preemptions.Suspension over = suspensionsOfRun.removeLast();
            suspensionsOfRun.add(new Preemptions.Suspension(over.madeWayFor(), over.from(), now.toEpochMilli()));
        }
    }

    /** When its work or its grace is over; null while it is suspended. */
    @Nullable
    Instant endOf(Attempt attempt, boolean saves) {
        Preemption preemption = attempt.preemption();
        Instant done = attempt.countedStart().plus(left);
        if (preemption == null) {
            return done;
        }
        if (attempt.lendsProcessors()) {
            return null;
        }
        // With no warning signal it dies of the first.
        Instant graceOver = saves ? preemption.since().plus(preemption.grace()) : preemption.since();
        return graceOver.isBefore(done) ? graceOver : done;
    }

    boolean isDoneAfter(Duration ran) {
        return ran.compareTo(left) >= 0;
    }

    void requeued(Duration ran, boolean saved, Instant now) {
        preemptions++;
        left = saved ? left.minus(ran) : left;
        lost = saved ? lost : lost.plus(ran);
        ready = now;
        suspensionsOfRun.clear();
    }

    /** @param requeue null if the run has done the job */
    ChartedRun charted(
            Job job, String group, Instant end, Preemptions.@Nullable Requeue requeue, List<String> displaced) {
        Attempt attempt = requireNonNull(job.attempt());
        return new ChartedRun(
                Long.toString(traced.number()),
                "",
                new ChartedRun.Payer(
                        "user " + job.owner().name(), group.matches("\\d+") ? "group " + group : group, job.queue()),
                ready.toEpochMilli(),
                attempt.started().toEpochMilli(),
                end.toEpochMilli(),
                job.spec().resources().total(),
                requeue == null ? ChartedRun.End.SIMULATED : ChartedRun.End.PREEMPTED,
                ChartedRun.Block.of(attempt.slices()),
                new Preemptions(requeue, List.copyOf(suspensionsOfRun), displaced));
    }

    /** @param end null if it never finished */
    Schedule.Row row(@Nullable Long end) {
        return new Schedule.Row(
                traced,
                Duration.between(origin, requireNonNull(firstStart)).toSeconds(),
                end,
                new Schedule.GivingWay(canGiveWay, preemptions, suspensions, lost.toSeconds()));
    }
}
