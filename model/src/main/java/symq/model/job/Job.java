package symq.model.job;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.User;
import symq.model.dependency.Dependency;
import symq.model.outcome.Cause;
import symq.model.outcome.Outcome;
import symq.model.outcome.Setback;

/**
 * A job, live or finished.
 *
 * @param attempts how many have been started
 * @param attempt the current one; for a finished job the last, if it was under way
 * @param setbacks one for each attempt that came to nothing, oldest first
 * @param progress of its tasks; {@link Tasks#NONE} unless it is a {@link JobKind.Parent}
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
        Tasks progress,
        Waits waits,
        @Nullable String whySetAside) {

    public enum Phase {
        QUEUED,
        HELD,
        /** Its start time has not come, or it is a recurring job. */
        WAITING,
        /** For an array: it has begun. */
        RUNNING,
        EXITING,
        FINISHED
    }

    /** As it is when it has just been accepted. */
    public static Job submitted(JobId id, User owner, JobSpec spec, PayloadRef payload, List<Hold> holds, Instant at) {
        Tasks progress = spec.kind() instanceof JobKind.Parent parent ? Tasks.of(parent) : Tasks.NONE;
        return new Job(id, owner, spec, payload, at, at, holds, 0, null, List.of(), null, progress, Waits.NONE, null);
    }

    public JobKind kind() {
        return spec.kind();
    }

    /** Its id's number, but for a task that has one of its own. */
    public long number() {
        return spec.ownNumber(id);
    }

    /** For an array, the task that has this number, unless that is the array's own. */
    public Optional<JobId> taskNumbered(long number) {
        return kind() instanceof ArraySpec array
                ? array.indexAt(number - id.number()).map(id::task)
                : Optional.empty();
    }

    /** Whether the history is to give this job when asked for that id. An array answers for its tasks' numbers too. */
    public boolean answersTo(JobId asked) {
        return id.equals(asked)
                || (asked.isArray() && taskNumbered(asked.number()).isPresent());
    }

    /** With the name of its first host filled in, once it has one. */
    public Output output() {
        return attempt == null
                ? spec.output()
                : spec.output().onHost(attempt.primary().host());
    }

    public Demand demand() {
        return spec.demand();
    }

    /** The queue that it was started in, or else the first that it waits in. */
    public String queue() {
        return attempt == null ? spec.queue() : attempt.queue();
    }

    /** Whether it is an array or an application. */
    public boolean hasTasks() {
        return spec.kind() instanceof JobKind.Parent;
    }

    /** An array's, as submitted; none for any other job. */
    public Indices indices() {
        return spec.kind() instanceof JobKind.Parent parent ? parent.indices() : Indices.NONE;
    }

    /** One of this array's tasks, as it is before it starts. */
    public Job task(int index) {
        return with(task -> {
            task.id = id.task(index);
            JobSpec own = spec.ofTask(index);
            task.spec = own.withOutput(own.output().ofTaskNumbered(own.ownNumber(id)));
            task.outcome = null;
            task.progress = Tasks.NONE;
            task.waits = waits.holdsBack() ? waits : waits.ofTask(index);
            task.holds = progress.held().has(index) ? holdsWith(Hold.USER) : holds;
        });
    }

    public Phase phase(Instant now) {
        if (outcome != null) {
            return Phase.FINISHED;
        }
        if (attempt != null && !attempt.stranded()) {
            return attempt.ending() ? Phase.EXITING : Phase.RUNNING;
        }
        if (hasTasks()
                && hasStarted()
                && (holds.isEmpty() || progress.unstarted().none())) {
            return Phase.RUNNING;
        }
        if (!holds.isEmpty() || waits.holdsBack()) {
            return Phase.HELD;
        }
        if (spec.isRecurring()) {
            return Phase.WAITING;
        }
        Instant notBefore = spec.demand().notBefore();
        return notBefore != null && notBefore.isAfter(now) ? Phase.WAITING : Phase.QUEUED;
    }

    /** Whether it wants a new attempt as soon as time and room allow. */
    public boolean wantsStart() {
        return outcome == null
                && holds.isEmpty()
                && !spec.isRecurring()
                && !waits.holdsBack()
                && (!hasTasks() || !progress.unstarted().none())
                && (attempt == null || attempt.stranded());
    }

    /** For an array, whether any task has. */
    public boolean hasStarted() {
        return attempts > 0 || progress.started() > 0;
    }

    /** Whether it is live, and it or one of its tasks has yet to start. */
    public boolean isPending() {
        return outcome == null && (hasTasks() ? !progress.unstarted().none() : !hasStarted());
    }

    /** Whether it ended with {@link Dependency#ERROR_STATUS}. */
    public boolean endedInError() {
        return outcome != null && Objects.equals(outcome.exitStatus(), Dependency.ERROR_STATUS);
    }

    /** One of this array's tasks that was deleted before it started, of which the history has no record. */
    public Job droppedTask(int index) {
        Cause why = spec.kind() instanceof Application application
                ? application.whyDropped(index, progress)
                : new Cause.TaskDropped();
        return task(index).finished(Outcome.notRun(why), modified);
    }

    /** Whether it is running, and suspended by an operator or to make way. */
    public boolean suspended() {
        return outcome == null
                && attempt != null
                && (attempt.suspendedBy() != null || attempt.lendsProcessors())
                && !attempt.stranded()
                && !attempt.ending();
    }

    /** How many of the site's {@code max_reruns} it has used. */
    public long reruns() {
        return setbacks.stream().filter(Setback::counts).count();
    }

    /** How often it has been queued again to make way, oldest first. */
    public List<Cause.Preempted> preemptions() {
        return setbacks.stream()
                .<Cause.Preempted>mapMulti((setback, found) -> {
                    if (setback.cause() instanceof Cause.Preempted preempted) {
                        found.accept(preempted);
                    }
                })
                .toList();
    }

    /** How many of its {@link JobSpec#continuations} it has used. */
    public long continued() {
        return setbacks.stream()
                .filter(setback -> setback.cause() instanceof Cause.Continued)
                .count();
    }

    /** Whether its next attempt carries on from an earlier one, and so adds to that one's output. */
    public boolean carriesOn() {
        return setbacks.stream().anyMatch(Setback::leavesWorkToCarryOn);
    }

    /** Whether its last run ended to make way. It had come to the head of the line, and is put back there. */
    public boolean wasJustPreempted() {
        return !setbacks.isEmpty() && setbacks.getLast().cause() instanceof Cause.Preempted;
    }

    /** An array's tasks that have yet to start. One that has finished has none, though its progress may still list some. */
    public Indices tasksToCome() {
        return outcome == null ? progress.unstarted() : Indices.NONE;
    }

    /** How many of its {@link JobSpec#retries} it has used. */
    public long retried() {
        return setbacks.stream()
                .filter(setback -> setback.cause() instanceof Cause.Retried)
                .count();
    }

    /** The hosts that could not launch it or on which it failed; for an array, those on which its tasks fail at once. */
    public Set<String> failedOn() {
        return setbacks.isEmpty()
                ? progress.hosts().suspects()
                : setbacks.stream()
                        .map(Setback::failedOn)
                        .filter(Objects::nonNull)
                        .collect(Collectors.toUnmodifiableSet());
    }

    public Job withHolds(List<Hold> held, Instant at) {
        return withHolds(held, held.contains(Hold.SYSTEM) ? whySetAside : null, at);
    }

    public Job setAside(String reason, Instant at) {
        return withHolds(holdsWith(Hold.SYSTEM), reason, at);
    }

    /** For an array: with its owner's hold on one task that has not started, or without it. */
    public Job withTaskHold(int index, boolean on, Instant at) {
        boolean onAll = holds.contains(Hold.USER);
        if (on && onAll) {
            return this;
        }
        return changed(at, job -> {
            job.holds = holds.stream().filter(hold -> hold != Hold.USER).toList();
            job.progress = (onAll ? progress.withHeld(progress.unstarted()) : progress).withHold(index, on);
        });
    }

    private List<Hold> holdsWith(Hold added) {
        return Stream.of(Hold.values())
                .filter(hold -> hold == added || holds.contains(hold))
                .toList();
    }

    /** The owner's word on a whole array replaces that on single tasks. An operator's leaves it. */
    private Job withHolds(List<Hold> held, @Nullable String reason, Instant at) {
        boolean othersAlike =
                Stream.of(Hold.OPERATOR, Hold.SYSTEM).allMatch(hold -> held.contains(hold) == holds.contains(hold));
        return changed(at, job -> {
            job.holds = held;
            job.whySetAside = reason;
            job.progress = progress.held().none() || !othersAlike ? progress : progress.withHeld(Indices.NONE);
        });
    }

    public Job withSpec(JobSpec altered, Instant at) {
        return changed(at, job -> job.spec = altered);
    }

    public Job withTasks(Tasks tasks, Instant at) {
        return changed(at, job -> job.progress = tasks);
    }

    public Job withWaits(Waits left, Instant at) {
        return changed(at, job -> job.waits = left);
    }

    public Job withAttempt(Attempt current, Instant at) {
        return changed(at, job -> {
            job.attempts = current.id().number();
            job.attempt = current;
        });
    }

    public Job requeued(Setback setback, Instant at) {
        return changed(at, job -> {
            job.attempt = null;
            job.setbacks = Stream.concat(setbacks.stream(), Stream.of(setback)).toList();
        });
    }

    public Job finished(Outcome how, Instant at) {
        return changed(at, job -> job.outcome = how);
    }

    private Job changed(Instant at, Consumer<Builder> change) {
        return with(job -> {
            job.modified = at;
            change.accept(job);
        });
    }

    /** A copy that differs only in what {@code change} sets. */
    public Job with(Consumer<Builder> change) {
        var copy = new Builder(this);
        change.accept(copy);
        return new Job(
                copy.id,
                copy.owner,
                copy.spec,
                copy.payload,
                copy.submitted,
                copy.modified,
                copy.holds,
                copy.attempts,
                copy.attempt,
                copy.setbacks,
                copy.outcome,
                copy.progress,
                copy.waits,
                copy.whySetAside);
    }

    public static final class Builder {
        public JobId id;
        public User owner;
        public JobSpec spec;
        public PayloadRef payload;
        public Instant submitted;
        public Instant modified;
        public List<Hold> holds;
        public int attempts;
        public @Nullable Attempt attempt;
        public List<Setback> setbacks;
        public @Nullable Outcome outcome;
        public Tasks progress;
        public Waits waits;
        public @Nullable String whySetAside;

        private Builder(Job from) {
            id = from.id;
            owner = from.owner;
            spec = from.spec;
            payload = from.payload;
            submitted = from.submitted;
            modified = from.modified;
            holds = from.holds;
            attempts = from.attempts;
            attempt = from.attempt;
            setbacks = from.setbacks;
            outcome = from.outcome;
            progress = from.progress;
            waits = from.waits;
            whySetAside = from.whySetAside;
        }
    }
}
