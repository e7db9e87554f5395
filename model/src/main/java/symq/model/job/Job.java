package symq.model.job;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.User;

/**
 * A job, live or finished.
 *
 * @param attempts how many have been started
 * @param attempt the current one; for a finished job the last, if it was under way
 * @param setbacks one for each attempt that came to nothing, oldest first
 * @param modified when an event last touched it, which for a finished job is its end
 */
public record Job(
        JobId id,
        User owner,
        JobSpec spec,
        PayloadRef payload,
        Instant submitted,
        Instant modified,
        List<Hold> holds,
        int attempts,
        @Nullable Attempt attempt,
        List<Setback> setbacks,
        @Nullable Outcome outcome) {

    /** What {@code qstat} shows as a letter. */
    public enum Phase {
        QUEUED,
        HELD,
        /** Its {@code -a} time has not come, or it is a recurring job. */
        WAITING,
        RUNNING,
        EXITING,
        FINISHED
    }

    public String queue() {
        return requireNonNull(spec.queue(), "admission names the queue");
    }

    public Phase phase(Instant now) {
        if (outcome != null) {
            return Phase.FINISHED;
        }
        if (attempt != null && !attempt.stranded()) {
            return attempt.ending() ? Phase.EXITING : Phase.RUNNING;
        }
        if (!holds.isEmpty()) {
            return Phase.HELD;
        }
        if (spec.cron() != null) {
            return Phase.WAITING;
        }
        Instant notBefore = spec.notBefore();
        return notBefore != null && notBefore.isAfter(now) ? Phase.WAITING : Phase.QUEUED;
    }

    /** Whether it wants a new attempt as soon as time and room allow. */
    public boolean wantsStart() {
        return outcome == null && holds.isEmpty() && spec.cron() == null && (attempt == null || attempt.stranded());
    }

    /** How many of the site's {@code max_reruns} it has used. */
    public long reruns() {
        return setbacks.stream().filter(Setback::counts).count();
    }

    public Job withHolds(List<Hold> held, Instant at) {
        return new Job(id, owner, spec, payload, submitted, at, held, attempts, attempt, setbacks, outcome);
    }

    public Job withAttempt(Attempt current, Instant at) {
        int count = current.id().number();
        return new Job(id, owner, spec, payload, submitted, at, holds, count, current, setbacks, outcome);
    }

    public Job requeued(Setback setback, Instant at) {
        List<Setback> all = Stream.concat(setbacks.stream(), Stream.of(setback)).toList();
        return new Job(id, owner, spec, payload, submitted, at, holds, attempts, null, all, outcome);
    }

    public Job finished(Outcome how, Instant at) {
        return new Job(id, owner, spec, payload, submitted, at, holds, attempts, attempt, setbacks, how);
    }
}
