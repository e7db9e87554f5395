package symq.handler.local;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import symq.model.AttemptId;
import symq.model.orders.Orders.Order;

/**
 * How long this host has held processors for attempts whose script is elsewhere, less suspensions. That is about the
 * walltime that they have used, and needs no clocks that agree. Times are {@link System#nanoTime}'s.
 */
final class ReservedTime {
    private record Reading(long usedNanos, long at, boolean suspended) {
        long usedBy(long now) {
            return usedNanos + (suspended ? 0 : now - at);
        }
    }

    private Map<AttemptId, Reading> readings = Map.of();

    /** Any attempt that is not listed is forgotten. */
    void update(List<Order> reserved, long now) {
        Map<AttemptId, Reading> fresh = new HashMap<>();
        for (Order order : reserved) {
            fresh.put(order.attempt(), new Reading(of(order.attempt(), now).toNanos(), now, order.suspended()));
        }
        readings = fresh;
    }

    Duration of(AttemptId attempt, long now) {
        Reading last = readings.get(attempt);
        return last == null ? Duration.ZERO : Duration.ofNanos(last.usedBy(now));
    }
}
