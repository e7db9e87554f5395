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
        Pause pause) {

    public enum Pause {
        NONE,
        SUSPENDED,
        /** Suspended with no notice, so that another attempt can have its processors. */
        LENDING
    }

    /** Those that a shepherd starts with. */
    public static Terms atStart(Orders.Order order) {
        return of(order).with(Pause.NONE);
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
                order.lendsProcessors() ? Pause.LENDING : order.suspended() ? Pause.SUSPENDED : Pause.NONE);
    }

    Terms with(Pause other) {
        return new Terms(walltime, cpuTime, warnAfter, other);
    }
}
