package symq.spool;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.model.Limits;
import symq.model.Position;
import symq.model.State;
import symq.model.host.Orders;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.site.Host;

/**
 * Orders, reports and managers' heartbeats. None is forced: each is written again until it has had its effect, and one
 * that a power loss has torn fails its checksum.
 */
public final class HostFiles {
    private static final Pattern ORDERS = Pattern.compile("(\\d{1,9})\\.(\\d{1,18})");

    /** A manager's heartbeat. {@code head} helps a host whose listing of the token is stale. */
    public record Heartbeat(Pulse pulse, Link head) {}

    private final Context context;
    private final Store store;
    private final Set<String> knownDirectories = ConcurrentHashMap.newKeySet();

    HostFiles(Context context) {
        this.context = context;
        this.store = context.store();
    }

    /** Writes a host's orders. The state must be durable, as every state from a {@link Ledger} is. */
    public void publishOrders(State state, Host host) {
        Path directory = ordersDirectory(host.name());
        Position asOf = host.revised();
        try {
            prepare(host.name());
            context.publish(ordersFile(host.name(), asOf), Orders.of(state, host), false);
        } catch (SpoolException failure) {
            knownDirectories.remove(host.name());
            throw failure;
        }
        // A slow writer may be publishing old orders, and must not take away newer ones.
        for (Position other : positionsIn(directory)) {
            if (asOf.isAfter(other)) {
                store.discard(ordersFile(host.name(), other));
            }
        }
    }

    Optional<Orders> ordersAfter(String host, Position obeyed) {
        return positionsIn(ordersDirectory(host)).stream()
                .max(Comparator.naturalOrder())
                .filter(highest -> highest.isAfter(obeyed))
                .flatMap(highest -> context.readIfSound(ordersFile(host, highest), Orders.class));
    }

    /** The hosts that have a report, by name. */
    public List<String> reporters() {
        return hostsIn(context.layout().reports());
    }

    public Optional<Report> report(String host) {
        return context.readIfSound(context.layout().reports().resolve(host), Report.class);
    }

    void publishReport(String host, Report report) {
        context.publish(context.layout().reports().resolve(host), report, false);
    }

    /** The hosts that have a manager's heartbeat, by name. */
    public List<String> managers() {
        return hostsIn(context.layout().managers());
    }

    public Optional<Heartbeat> heartbeat(String host) {
        return context.readIfSound(context.layout().managers().resolve(host), Heartbeat.class);
    }

    /** The last sign of life of a host's daemon. */
    public Optional<Pulse> pulse(String host, Startups.Role role) {
        return switch (role) {
            case MANAGER -> heartbeat(host).map(Heartbeat::pulse);
            case HANDLER -> report(host).map(Report::pulse);
        };
    }

    public void publishHeartbeat(String host, Heartbeat heartbeat) {
        context.publish(context.layout().managers().resolve(host), heartbeat, false);
    }

    void forget(String host) {
        store.discard(context.layout().reports().resolve(host));
        store.discard(context.layout().managers().resolve(host));
        Path directory = ordersDirectory(host);
        store.allNames(directory).forEach(name -> store.discard(directory.resolve(name)));
        store.discard(directory);
        knownDirectories.remove(host);
    }

    /** Makes sure of a host's orders directory, and returns it. */
    Path prepare(String host) {
        if (!knownDirectories.contains(host)) {
            store.makeDirectory(ordersDirectory(host), Layout.PUBLIC_DIRECTORY);
            knownDirectories.add(host);
        }
        return ordersDirectory(host);
    }

    private List<String> hostsIn(Path directory) {
        return store.names(directory).stream().filter(Limits::isName).toList();
    }

    private List<Position> positionsIn(Path directory) {
        return store.names(directory).stream()
                .map(ORDERS::matcher)
                .filter(Matcher::matches)
                .map(name -> new Position(Integer.parseInt(name.group(1)), Long.parseLong(name.group(2))))
                .toList();
    }

    private Path ordersFile(String host, Position asOf) {
        return ordersDirectory(host).resolve(asOf.epoch() + "." + asOf.number());
    }

    private Path ordersDirectory(String host) {
        return context.layout().orders().resolve(host);
    }
}
