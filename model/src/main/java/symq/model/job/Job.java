package symq.model.job;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.User;

/**
 * A job, live or finished.
 *
 * @param attempts how many have been started
 * @param attempt the current one; for a finished job the last, if it was under way
 * @param setbacks one for each attempt that came to nothing, oldest first
 * @param tasks for an array, which never has an attempt itself
 * @param waits null if no dependency is left
 * @param modified when an event last touched it, which for a finished job is its end
 * @param whySetAside the reason for its system hold, if a manager put that on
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
        @Nullable Outcome outcome,
        @Nullable Tasks tasks,
        @Nullable Waits waits,
        @Nullable String whySetAside) {

    /** What {@code qstat} shows as a letter. */
    public enum Phase {
        QUEUED,
        HELD,
        /** Its {@code -a} time has not come, or it is a recurring job. */
        WAITING,
        /** For an array: it has begun. */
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
        if (tasks != null
                && hasStarted()
                && (holds.isEmpty() || tasks.unstarted().none())) {
            return Phase.RUNNING;
        }
        if (!holds.isEmpty() || waitsFor().holdsBack()) {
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
        return outcome == null
                && holds.isEmpty()
                && spec.cron() == null
                && !waitsFor().holdsBack()
                && (tasks == null || !tasks.unstarted().none())
                && (attempt == null || attempt.stranded());
    }

    /** For an array, whether any task has. */
    public boolean hasStarted() {
        return attempts > 0 || (tasks != null && tasks.started() > 0);
    }

    public Waits waitsFor() {
        return waits == null ? Waits.NONE : waits;
    }

    /** An array's, as submitted; none for any other job. */
    public Indices indices() {
        ArraySpec array = spec.array();
        return array == null ? Indices.NONE : array.indices();
    }

    /** One of this array's tasks, as it is before it starts. */
    public Job task(int index) {
        Waits shared = waitsFor().holdsBack() ? waits : null;
        return new Job(
                id.task(index),
                owner,
                spec.ofTask(index),
                payload,
                submitted,
                modified,
                holds,
                0,
                null,
                List.of(),
                null,
                null,
                shared,
                whySetAside);
    }

    /** One of this array's tasks that was deleted before it started, of which the history has no record. */
    public Job droppedTask(int index) {
        Application application = application();
        String why = application == null
                ? "deleted before it started"
                : application.whyDropped(index, requireNonNull(tasks));
        return task(index).finished(new Outcome(null, Usage.NONE, why), modified);
    }

    /** Null unless it is an array whose tasks are components. */
    public @Nullable Application application() {
        return spec.application();
    }

    /** Whether it is running, and stopped by {@code qsig -s suspend}. It keeps all that it holds. */
    public boolean suspended() {
        return outcome == null
                && attempt != null
                && attempt.suspendedBy() != null
                && !attempt.stranded()
                && !attempt.ending();
    }

    public Job withSpec(JobSpec altered, Instant at) {
        return new Job(
                id,
                owner,
                altered,
                payload,
                submitted,
                at,
                holds,
                attempts,
                attempt,
                setbacks,
                outcome,
                tasks,
                waits,
                whySetAside);
    }

    public Job withTasks(Tasks progress, Instant at) {
        return new Job(
                id,
                owner,
                spec,
                payload,
                submitted,
                at,
                holds,
                attempts,
                attempt,
                setbacks,
                outcome,
                progress,
                waits,
                whySetAside);
    }

    public Job withWaits(Waits left, Instant at) {
        Waits kept = left.equals(Waits.NONE) ? null : left;
        return new Job(
                id,
                owner,
                spec,
                payload,
                submitted,
                at,
                holds,
                attempts,
                attempt,
                setbacks,
                outcome,
                tasks,
                kept,
                whySetAside);
    }

    /** How many of the site's {@code max_reruns} it has used. */
    public long reruns() {
        return setbacks.stream().filter(Setback::counts).count();
    }

    /** The hosts that could not launch it. */
    public Set<String> failedOn() {
        return setbacks.isEmpty()
                ? Set.of()
                : setbacks.stream()
                        .map(Setback::failedOn)
                        .filter(Objects::nonNull)
                        .collect(Collectors.toUnmodifiableSet());
    }

    public Job withHolds(List<Hold> held, Instant at) {
        return withHolds(held, held.contains(Hold.SYSTEM) ? whySetAside : null, at);
    }

    public Job setAside(String reason, Instant at) {
        List<Hold> held = Stream.of(Hold.values())
                .filter(hold -> hold == Hold.SYSTEM || holds.contains(hold))
                .toList();
        return withHolds(held, reason, at);
    }

    private Job withHolds(List<Hold> held, @Nullable String reason, Instant at) {
        return new Job(
                id, owner, spec, payload, submitted, at, held, attempts, attempt, setbacks, outcome, tasks, waits,
                reason);
    }

    public Job withAttempt(Attempt current, Instant at) {
        int count = current.id().number();
        return new Job(
                id,
                owner,
                spec,
                payload,
                submitted,
                at,
                holds,
                count,
                current,
                setbacks,
                outcome,
                tasks,
                waits,
                whySetAside);
    }

    public Job requeued(Setback setback, Instant at) {
        List<Setback> all = Stream.concat(setbacks.stream(), Stream.of(setback)).toList();
        return new Job(
                id,
                owner,
                spec,
                payload,
                submitted,
                at,
                holds,
                attempts,
                null,
                all,
                outcome,
                tasks,
                waits,
                whySetAside);
    }

    public Job finished(Outcome how, Instant at) {
        return new Job(
                id,
                owner,
                spec,
                payload,
                submitted,
                at,
                holds,
                attempts,
                attempt,
                setbacks,
                how,
                tasks,
                waits,
                whySetAside);
    }
}
