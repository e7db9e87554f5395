package symq.cli.slurm.accounting;

import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.cli.slurm.view.JobState;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.event.Happening;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.resource.Slice;

/** Works out the runs of a job that is not an array, from its record and as much of its story as has been read. */
final class Runs {
    private final Job job;
    private final Instant now;
    private final List<Run> earlier = new ArrayList<>();

    private Instant queued;
    private Instant released;
    private @Nullable Attempt attempt;
    private @Nullable Instant suspendedSince;
    private Duration suspended = Duration.ZERO;
    private List<JobId> displaced = List.of();

    private Runs(Job job, Instant released, Instant now) {
        this.job = job;
        this.now = now;
        this.queued = job.submitted();
        this.released = released;
    }

    /**
     * Oldest first. With no story there is only the last.
     *
     * @param released the latest time, besides those in its story, at which something stopped holding it back
     */
    static List<Run> of(Job job, List<Happening> story, Instant released, Instant now) {
        var runs = new Runs(job, released, now);
        story.forEach(runs::follow);
        runs.earlier.add(runs.run(job, stateOf(job)));
        return runs.earlier;
    }

    /** Accounting knows no state between running and over, and a job's results can be read only once it is over. */
    private static JobState stateOf(Job job) {
        JobState state = JobState.of(job);
        return state == JobState.COMPLETING ? JobState.RUNNING : state;
    }

    private void follow(Happening happening) {
        Instant at = happening.time();
        switch (happening.event()) {
            case Event.HoldsChanged changed when changed.holds().isEmpty() && attempt == null -> released = at;
            case Event.RoomKept(var room) -> displaced = room.displaced();
            case Event.RoomReleased _ -> displaced = List.of();
            case Event.Started started -> attempt = attempt(started, at);
            case Event.PartEnded(var _, var host, var end)
            when attempt != null -> attempt = attempt.withPart(host, part -> new Attempt.Part(host, "", true, end));
            case Event.SuspensionChanged changed
            when attempt != null -> change(attempt.withSuspension(changed.suspended() ? changed.by() : null), at);
            case Event.Preempted it
            when attempt != null ->
                change(attempt.withPreemption(new Preemption(it.occasion(), it.manner(), it.grace(), at), at), at);
            case Event.Resumed _ when attempt != null -> change(attempt.withPreemption(null, at), at);
            // The story may have been read a moment later than the job.
            case Event.Requeued(var id, var setback)
            when id.number() <= job.setbacks().size() -> requeue(id.number(), setback.cause(), at);
            default -> {}
        }
    }

    /** It is suspended while an operator or a preemption has it so. */
    private void change(Attempt next, Instant at) {
        attempt = next;
        suspended = suspendedUntil(at);
        suspendedSince = next.suspendedBy() != null || next.lendsProcessors() ? at : null;
    }

    private Attempt attempt(Event.Started started, Instant at) {
        List<Attempt.Part> parts = started.slices().stream()
                .map(Slice::host)
                .distinct()
                .map(host -> new Attempt.Part(host, "", true, null))
                .toList();
        String queue = requireNonNullElse(started.queue(), job.spec().queue());
        return Attempt.begun(started.attempt(), queue, started.slices(), parts, started.manager(), at, displaced);
    }

    private void requeue(int number, Cause cause, Instant at) {
        Attempt over = attempt;
        boolean unlaunched = cause instanceof Cause.NotStarted
                || (cause instanceof Cause.Preempted preempted
                        && preempted.ran().isZero());
        if (over != null && !unlaunched) {
            Job then = job.withAttempt(over, at)
                    .with(its -> its.setbacks = job.setbacks().subList(0, number))
                    .finished(outcome(over, cause), at);
            earlier.add(run(
                    then,
                    switch (cause) {
                        case Cause.HostDown _, Cause.HostSilent _, Cause.LostOn _ -> JobState.NODE_FAIL;
                        case Cause.Preempted _ -> JobState.PREEMPTED;
                        default -> JobState.REQUEUED;
                    }));
            queued = at;
        }
        attempt = null;
        suspendedSince = null;
        suspended = Duration.ZERO;
        displaced = List.of();
    }

    private static Outcome outcome(Attempt over, Cause cause) {
        Usage usage = over.parts().stream().map(Runs::usageOf).reduce(Usage.NONE, Usage::alongside);
        Ending ending = switch (over.primary().end()) {
            case PartEnd.Exited exited -> ExitStatus.ending(exited.status());
            case PartEnd.LaunchFailed _ -> new Ending.LaunchFailed();
            case null, default -> new Ending.Aborted();
        };
        return new Outcome(ending, usage, List.of(cause));
    }

    static Usage usageOf(Attempt.Part part) {
        return switch (part.end()) {
            case PartEnd.Exited exited -> exited.usage();
            case PartEnd.Released released -> released.usage();
            case null, default -> Usage.NONE;
        };
    }

    private Run run(Job then, JobState state) {
        Outcome outcome = then.outcome();
        Attempt last = then.attempt();
        boolean ran = last != null && state != JobState.PENDING && (outcome == null || outcome.exitStatus() != null);
        Instant start = ran && last != null ? last.started().truncatedTo(SECONDS) : null;
        Instant end = outcome == null ? null : then.modified().truncatedTo(SECONDS);
        return new Run(
                then,
                Indices.NONE,
                state,
                outcome == null ? null : outcome.deletedBy().orElse(null),
                queued.truncatedTo(SECONDS),
                eligible(then, start),
                start,
                end,
                suspendedUntil(requireNonNullElse(end, now)));
    }

    private @Nullable Instant eligible(Job then, @Nullable Instant start) {
        if (start == null
                && (!then.holds().isEmpty()
                        || then.waits().holdsBack()
                        || then.spec().isRecurring())) {
            return null;
        }
        // Clocks differ, and what has happened on another host is not yet to come on this one.
        Instant free = Collections.min(List.of(Collections.max(List.of(queued, released)), now));
        Instant due =
                Collections.max(List.of(free, requireNonNullElse(then.demand().notBefore(), free)));
        return (start != null && start.isBefore(due) ? start : due).truncatedTo(SECONDS);
    }

    private Duration suspendedUntil(Instant at) {
        Instant since = suspendedSince == null ? null : suspendedSince.truncatedTo(SECONDS);
        return suspended.plus(Run.lengthOf(since, at.truncatedTo(SECONDS), Duration.ZERO));
    }
}
