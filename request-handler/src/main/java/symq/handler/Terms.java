package symq.handler;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import symq.model.orders.Orders;
import symq.model.resource.Resources;

/** What may change about an attempt while it runs. A null limit is none. */
public record Terms(@Nullable Duration walltime, @Nullable Duration cpuTime, boolean suspended) {
    /** Those that a shepherd starts with. */
    public static Terms atStart(Orders.Order order) {
        Terms ordered = of(order);
        return new Terms(ordered.walltime, ordered.cpuTime, false);
    }

    /** CPU time is limited only where the script runs. */
    static Terms of(Orders.Order order) {
        Resources asked = order.spec().resources();
        return new Terms(
                asked.walltime(),
                order.intent() == Orders.Intent.RUN ? asked.cpuTime() : null,
                order.suspendedBy() != null);
    }
}
