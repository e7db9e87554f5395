package symq.model.job;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.PartEnd;
import symq.model.resource.Slice;

/**
 * One run of a job, from the decision to start it until every host has let go.
 *
 * @param slices in chunk order; the script runs in the first one's field
 * @param parts one per host, the script's first
 * @param manager the host of the manager that started it
 * @param signals every signal sent so far; a signal's number is its place here
 * @param stop why it is being ended from outside, if it is
 * @param stranded whether its hosts are lost and its job can bear two copies, so that a rerun may replace it
 * @param suspendedBy null unless an operator has suspended it
 * @param preemption null unless it is giving way now
 * @param reprievedFrom what it was told to make way for, in an order that was taken back and that it may have had
 * @param lentFor how long it has been suspended to make way, in the spells that are over
 * @param displaced the jobs that made way for it
 */
public record Attempt(
        AttemptId id,
        String queue,
        List<Slice> slices,
        List<Part> parts,
        String manager,
        Instant started,
        List<Integer> signals,
        @Nullable Stop stop,
        boolean stranded,
        @Nullable String suspendedBy,
        @Nullable Preemption preemption,
        @Nullable MadeWayFor reprievedFrom,
        Duration lentFor,
        List<JobId> displaced) {

    /** The attempt on one host, tied to the handler's incarnation at the time. */
    public record Part(
            String host,
            String incarnation,
            boolean reserved,
            @Nullable PartEnd end) {}

    public enum Cause {
        DELETED,
        HOST_LOST,
        RERUN
    }

    /**
     * @param by a host for {@link Cause#HOST_LOST}, and else a user
     * @param forced true if only hosts that are up are to be waited for
     */
    public record Stop(Cause cause, String by, boolean forced) {
        public Stop(Cause cause, String by) {
            this(cause, by, false);
        }
    }

    public Part primary() {
        return parts.getFirst();
    }

    public Optional<Part> partOn(String host) {
        return parts.stream().filter(part -> part.host().equals(host)).findFirst();
    }

    /** Whether the script may have been told to start: at once on one host, else when all have reserved. */
    public boolean launched() {
        return parts.size() == 1 || parts.stream().allMatch(Part::reserved);
    }

    /** One that nothing has happened to yet. */
    public static Attempt begun(
            AttemptId id,
            String queue,
            List<Slice> slices,
            List<Part> parts,
            String manager,
            Instant started,
            List<JobId> displaced) {
        return new Attempt(
                id,
                queue,
                slices,
                parts,
                manager,
                started,
                List.of(),
                null,
                false,
                null,
                null,
                null,
                Duration.ZERO,
                displaced);
    }

    /** Whether what is left of it is to be killed. One that is preempted before its launch has no use for a grace. */
    public boolean ending() {
        if (stop != null || (inGrace() && !launched())) {
            return true;
        }
        for (Part part : parts) {
            if (part.end() != null) {
                return true;
            }
        }
        return false;
    }

    /** Whether it has been told to make way by ending. Its hosts keep the time, so it needs no further word. */
    public boolean inGrace() {
        return preemption != null && preemption.manner() == Preemption.Manner.REQUEUE;
    }

    /** Whether it is suspended to make way, so that other attempts may have its processors. */
    public boolean lendsProcessors() {
        return preemption != null && preemption.manner() == Preemption.Manner.SUSPEND;
    }

    /** What it holds now: all its slices, less any processors that it has lent out. */
    public List<Slice> heldSlices() {
        return lendsProcessors() ? slices.stream().map(Slice::withoutProcessors).toList() : slices;
    }

    /** How long it has had its processors. */
    public Duration heldFor(Instant now) {
        Instant until = lendsProcessors() ? requireNonNull(preemption).since() : now;
        Duration held = Duration.between(started, until).minus(lentFor);
        return held.isNegative() ? Duration.ZERO : held;
    }

    /** Its start, counted as later by the time for which it has lent out its processors. */
    public Instant countedStart() {
        return started.plus(lentFor);
    }

    public Attempt withPart(String host, UnaryOperator<Part> change) {
        return with(its -> its.parts = parts.stream()
                .map(part -> part.host().equals(host) ? change.apply(part) : part)
                .toList());
    }

    public Attempt withSignal(int signal) {
        return with(its ->
                its.signals = Stream.concat(signals.stream(), Stream.of(signal)).toList());
    }

    public Attempt withStop(Stop why) {
        return with(its -> {
            its.stop = why;
            its.stranded = false;
        });
    }

    public Attempt withStranded(boolean value) {
        return with(its -> its.stranded = value);
    }

    public Attempt withSuspension(@Nullable String by) {
        return with(its -> its.suspendedBy = by);
    }

    /** Ends the spell of suspension that it is in, if any. */
    public Attempt withPreemption(@Nullable Preemption next, Instant at) {
        Duration spell =
                lendsProcessors() ? Duration.between(requireNonNull(preemption).since(), at) : Duration.ZERO;
        return with(its -> {
            its.preemption = next;
            its.lentFor = spell.isNegative() ? lentFor : lentFor.plus(spell);
        });
    }

    /** Takes back its grace. */
    public Attempt reprieved() {
        return with(its -> {
            its.reprievedFrom = requireNonNull(preemption).occasion();
            its.preemption = null;
        });
    }

    /** What it makes way for if its hosts end it in a grace; null if none can have been told to. */
    public @Nullable MadeWayFor toldToLeaveFor() {
        return inGrace() ? requireNonNull(preemption).occasion() : reprievedFrom;
    }

    private Attempt with(Consumer<Changes> change) {
        var copy = new Changes(this);
        change.accept(copy);
        return new Attempt(
                id,
                queue,
                slices,
                copy.parts,
                manager,
                started,
                copy.signals,
                copy.stop,
                copy.stranded,
                copy.suspendedBy,
                copy.preemption,
                copy.reprievedFrom,
                copy.lentFor,
                displaced);
    }

    /** What can change while it lasts. */
    private static final class Changes {
        List<Part> parts;
        List<Integer> signals;

        @Nullable
        Stop stop;

        boolean stranded;

        @Nullable
        String suspendedBy;

        @Nullable
        Preemption preemption;

        @Nullable
        MadeWayFor reprievedFrom;

        Duration lentFor;

        Changes(Attempt from) {
            parts = from.parts;
            signals = from.signals;
            stop = from.stop;
            stranded = from.stranded;
            suspendedBy = from.suspendedBy;
            preemption = from.preemption;
            reprievedFrom = from.reprievedFrom;
            lentFor = from.lentFor;
        }
    }
}
