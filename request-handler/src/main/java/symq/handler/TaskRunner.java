package symq.handler;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import symq.model.host.Task;
import symq.model.orders.Orders;
import symq.model.payload.ProcessLimits;

/** The part of a host that runs tasks, under the attempts of its {@link Workplace}. One thread calls both. */
public interface TaskRunner {
    /**
     * Makes the attempt live with no script, unless it is known. It stays so until it is killed, or out of walltime.
     *
     * @param limits its submitter's; null for this host's
     * @throws WorkplaceException as {@link Workplace#launch} does
     */
    void standBy(Orders orders, Orders.Order order, @Nullable ProcessLimits limits);

    /**
     * Hands the task to a live attempt, and says whether it could.
     *
     * @throws WorkplaceException if the host's own disk is in the way
     */
    boolean startTask(Orders orders, Orders.Order order, Task task, Path stream);
}
