package symq.handler;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;
import symq.model.Position;
import symq.model.host.GpuReading;
import symq.model.job.Attempt;
import symq.model.orders.Orders;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.site.Hardware;
import symq.model.site.HostIdentity;

/**
 * Everything that a handler keeps or does on its own host. All of it outlives the handler's process, running attempts
 * included, and none of it survives a reboot. One thread calls it.
 *
 * <p>An attempt is <em>known</em> from {@link #launch} or {@link #fence} until {@link #forget}. It goes from
 * {@link Live} to {@link Over} once, and its end never changes.
 */
public interface Workplace {
    sealed interface Status {}

    /**
     * Some process of the attempt may exist.
     *
     * @param lending whether it is held to {@link Terms.Pause#LENDING}, and has been seen to be off its processors since
     */
    record Live(Claim claim, int sessionId, Usage usage, boolean lending) implements Status {}

    /** No process of the attempt exists, or ever will. */
    record Over(PartEnd end) implements Status {}

    /** The same across restarts for as long as every known attempt is remembered, and never used again after that. */
    String incarnation();

    HostIdentity residence();

    /** Why no attempt could be started just now, such as a full disk. */
    Optional<String> trouble();

    /** How many handlers have opened this workplace, this one included. */
    long run();

    /** What this incarnation last recorded, or {@link Position#NONE}. */
    Position obeyed();

    /** @throws WorkplaceException if it may not have been recorded */
    void recordObeyed(Position position);

    /** What the order takes on this host: {@link Claim#of} with the host's name. */
    Claim claimOf(Orders.Order order);

    /** With its GPUs' outsiders as of now: an attempt that has just ended may have left one. */
    default Hardware withOutsiders(Hardware hardware) {
        return hardware;
    }

    /** What the host's GPUs did when they were last read, if that was lately. */
    default List<GpuReading> gpuReadings() {
        return List.of();
    }

    /** Every known attempt as it is now: a copy, in a repeatable order. */
    Map<AttemptId, Status> attempts();

    /**
     * Starts the attempt, unless it is known. One that cannot be started ends as {@link PartEnd.LaunchFailed}.
     *
     * @throws WorkplaceException if nothing was started and not even that could be recorded
     */
    void launch(Orders orders, Orders.Order order, Payload payload);

    /**
     * Ends the attempt so without starting it, unless it is known.
     *
     * @throws WorkplaceException if that could not be recorded
     */
    void fence(AttemptId attempt, PartEnd end);

    /**
     * Sends a live attempt those of the {@link symq.model.job.Signals}, by their place in the list, that no handler has
     * sent it yet.
     */
    void signal(AttemptId attempt, List<Integer> signals);

    /** Holds a live attempt to these limits from now on, and stops or continues it. Repeating it changes nothing. */
    void holdTo(AttemptId attempt, Terms terms);

    /**
     * Warns a live attempt, continues it for good, and ends it when the grace is over, with no further call. One that is
     * being killed already only dies no later than that. Repeating it changes nothing, whichever handler does.
     */
    void beginGrace(AttemptId attempt, Duration grace);

    /**
     * Sends every process of a live attempt SIGTERM, and SIGKILL after the delay. Repeating it changes nothing.
     *
     * @param cause what its stderr may be told; null for nothing
     */
    void kill(AttemptId attempt, Duration delay, Attempt.@Nullable Cause cause);

    /**
     * Tells of all the attempts whose script is on another host. Their time is counted from now, since the first task
     * may come here long after that script began.
     */
    default void keepTimeOf(List<Orders.Order> reserved) {}

    /**
     * Says that a live attempt's result no longer counts. It then stages nothing out, where it could overwrite a rerun's
     * files. Repeating it changes nothing.
     */
    void disown(AttemptId attempt);

    /** Removes all trace of an attempt that is over. */
    void forget(AttemptId attempt);
}
