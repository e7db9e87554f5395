package symq.handler;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import symq.handler.Workplace.Live;
import symq.handler.Workplace.Status;
import symq.model.AttemptId;
import symq.model.orders.Orders.Order;

/**
 * What a host's live attempts still occupy, whatever the ledger has given out since. An attempt's processors are free only
 * while it is both ordered to lend them and known to stand still. Its GPUs never are.
 */
public record Occupancy(List<Order> orders, Map<AttemptId, Status> local) {
    /** Whether no other attempt is on what this one claims. */
    public boolean hasRoom(AttemptId attempt, Claim wanted) {
        return local.entrySet().stream()
                .noneMatch(other -> other.getValue() instanceof Live live
                        && !other.getKey().equals(attempt)
                        && isInTheWay(other.getKey(), live, wanted));
    }

    private boolean isInTheWay(AttemptId other, Live live, Claim wanted) {
        // The ledger may have given the memory of an attempt that it has given up to any share of the card.
        return live.claim().sharesGpuWith(wanted)
                || (wanted.hasShareBeside(live.claim()) && !isListed(other))
                || (live.claim().sharesProcessorWith(wanted) && !lends(other, live));
    }

    private boolean isListed(AttemptId attempt) {
        return orders.stream().anyMatch(order -> order.attempt().equals(attempt));
    }

    private boolean lends(AttemptId attempt, Live live) {
        return live.lending()
                && orders.stream().anyMatch(order -> order.attempt().equals(attempt) && order.lendsProcessors());
    }

    /** Whether an attempt that the ledger has given up is still dying, in memory that may be another's by now. */
    boolean hasStray() {
        Set<AttemptId> wanted = orders.stream().map(Order::attempt).collect(Collectors.toSet());
        return local.entrySet().stream()
                .anyMatch(known -> known.getValue() instanceof Live && !wanted.contains(known.getKey()));
    }
}
