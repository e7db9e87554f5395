package symq.handler;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import symq.model.job.WarningSignal;
import symq.model.orders.Orders;
import symq.model.resource.Resources;

/**
 * What may change about an attempt while it runs. A null limit is none.
 *
 * @param warnAfter how much of its walltime it has used when it gets its warning signal
 */
public record Terms(
        @Nullable Duration walltime,
        @Nullable Duration cpuTime,
        @Nullable Duration warnAfter,
        boolean suspended) {
    /** Those that a shepherd starts with. */
    public static Terms atStart(Orders.Order order) {
        Terms ordered = of(order);
        return new Terms(ordered.walltime, ordered.cpuTime, ordered.warnAfter, false);
    }

    /** CPU time is limited only where the script runs. */
    static Terms of(Orders.Order order) {
        Resources asked = order.spec().resources();
        Duration walltime = asked.walltime();
        WarningSignal warning = order.spec().warningSignal();
        return new Terms(
                walltime,
                order.intent() == Orders.Intent.RUN ? asked.cpuTime() : null,
                warning == null || walltime == null ? null : warning.dueAfter(walltime),
                order.suspendedBy() != null);
    }
}
