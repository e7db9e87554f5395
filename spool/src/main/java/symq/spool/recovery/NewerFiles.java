package symq.spool.recovery;

import java.nio.file.Path;
import symq.model.Limits;
import symq.model.host.Report;
import symq.model.orders.Orders;
import symq.spool.hosts.HostFiles;
import symq.spool.store.Context;
import symq.spool.store.NewerFileException;

/** Daemons pass over a host's file that they cannot read. A repair must not, or it would take running jobs for lost. */
final class NewerFiles {
    private NewerFiles() {}

    /** @throws NewerFileException if a newer symq wrote any orders, report or heartbeat */
    static void requireNoneOfHosts(Context context) {
        Path orders = context.layout().orders();
        context.store().names(orders).stream()
                .filter(Limits::isName)
                .forEach(host -> readAll(context, orders.resolve(host), Orders.class));
        readAll(context, context.layout().reports(), Report.class);
        readAll(context, context.layout().managers(), HostFiles.Heartbeat.class);
    }

    private static void readAll(Context context, Path directory, Class<?> type) {
        for (String name : context.store().names(directory)) {
            if (Limits.isName(name)) {
                var _ = ReadableChain.unlessDamaged(() -> context.read(directory.resolve(name), type));
            }
        }
    }
}
