package symq.handler;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;
import symq.model.job.PayloadRef;
import symq.model.orders.Orders;
import symq.model.payload.Payload;
import symq.spool.hosts.HostMailbox;

/** Reads the payloads of attempts that are to start, and times how long one has been missing. */
final class PayloadReader {
    /** A stall is one long gap between two reads, so no single gap counts for more than a part of the timeout. */
    private static final int LEAST_GAPS = 4;

    private record Read(PayloadRef ref, Payload payload) {}

    private final HostMailbox mailbox;
    private final Map<AttemptId, Duration> missingFor = new HashMap<>();
    private final Map<AttemptId, Duration> lastMissed = new HashMap<>();
    /** An array's tasks have one payload between them, and a payload never changes. */
    private @Nullable Read lastArray;

    PayloadReader(HostMailbox mailbox) {
        this.mailbox = mailbox;
    }

    /** As {@link HostMailbox#payload}. */
    Optional<Payload> read(Orders.Order order) {
        if (lastArray != null && lastArray.ref().equals(order.payload())) {
            return Optional.of(lastArray.payload());
        }
        Optional<Payload> found = mailbox.payload(order.payload());
        if (found.isPresent() && order.attempt().job().isTask()) {
            lastArray = new Read(order.payload(), found.get());
        }
        return found;
    }

    /** Notes a read that found nothing, and says whether it is time to give up. Only time in which the spool answered counts. */
    boolean missed(AttemptId attempt, Duration now, Duration timeout) {
        Duration gap = now.minus(requireNonNullElse(lastMissed.put(attempt, now), now));
        Duration counted = Collections.min(List.of(gap, timeout.dividedBy(LEAST_GAPS)));
        return missingFor.merge(attempt, counted, Duration::plus).compareTo(timeout) >= 0;
    }

    void spoolFailed() {
        lastMissed.clear();
    }

    /** Forgets all other attempts, and on an idle host the payload, which may be large and hold secrets. */
    void retain(Set<AttemptId> listed) {
        missingFor.keySet().retainAll(listed);
        lastMissed.keySet().retainAll(listed);
        if (listed.isEmpty()) {
            lastArray = null;
        }
    }
}
