package symq.model.job;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;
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
 * @param suspendedBy null unless it is suspended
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
        @Nullable String suspendedBy) {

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

    /** Whether what is left of it is to be killed. */
    public boolean ending() {
        return stop != null || parts.stream().anyMatch(part -> part.end() != null);
    }

    public Attempt withPart(String host, UnaryOperator<Part> change) {
        List<Part> changed = parts.stream()
                .map(part -> part.host().equals(host) ? change.apply(part) : part)
                .toList();
        return new Attempt(id, queue, slices, changed, manager, started, signals, stop, stranded, suspendedBy);
    }

    public Attempt withSignal(int signal) {
        List<Integer> sent = Stream.concat(signals.stream(), Stream.of(signal)).toList();
        return new Attempt(id, queue, slices, parts, manager, started, sent, stop, stranded, suspendedBy);
    }

    public Attempt withStop(Stop why) {
        return new Attempt(id, queue, slices, parts, manager, started, signals, why, false, suspendedBy);
    }

    public Attempt withStranded(boolean value) {
        return new Attempt(id, queue, slices, parts, manager, started, signals, stop, value, suspendedBy);
    }

    public Attempt withSuspension(@Nullable String by) {
        return new Attempt(id, queue, slices, parts, manager, started, signals, stop, stranded, by);
    }
}
