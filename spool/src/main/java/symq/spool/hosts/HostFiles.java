package symq.spool.hosts;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.Position;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.orders.Orders;
import symq.model.site.Host;
import symq.model.site.Site;
import symq.model.state.State;
import symq.spool.ledger.Link;
import symq.spool.store.Context;
import symq.spool.store.Layout;
import symq.spool.store.SpoolException;
import symq.spool.store.Store;

/**
 * Orders, reports and managers' heartbeats. None is forced: each is written again until it has had its effect, and one
 * that a power loss has torn fails its checksum.
 */
public final class HostFiles {
    private static final Pattern ORDERS = Pattern.compile("(\\d{1,9})\\.(\\d{1,18})");

    private static final Duration CENSUS = Duration.ofMinutes(1);

    /**
     * A manager's heartbeat.
     *
     * @param head helps a host whose listing of the token is stale
     * @param view null unless it is active
     * @param resting true if it has stopped beating, and its daemon's handler gives the sign of life
     */
    public record Heartbeat(
            Pulse pulse,
            Link head,
            @Nullable View view,
            @Nullable Boolean resting) {
        public boolean isResting() {
            return resting != null && resting;
        }
    }

    /** What an active manager tells those that do not follow the ledger. {@code active} is in order of name. */
    public record View(Site.Settings settings, List<String> active) {}

    private record Census(HostIntervals intervals, Duration taken) {}

    private final Context context;
    private final Store store;
    private final Set<String> knownDirectories = ConcurrentHashMap.newKeySet();
    private final CachedFiles<Orders> orders;
    private final CachedFiles<Report> reports;

    private volatile @Nullable Census census;

    public HostFiles(Context context) {
        this.context = context;
        this.store = context.store();
        orders = new CachedFiles<>(context, Orders.class);
        reports = new CachedFiles<>(context, Report.class);
    }

    /** For the number of hosts that had an orders directory at most a minute ago. Never throws. */
    public HostIntervals intervals() {
        Census last = census;
        Duration now = context.ticker().elapsed();
        if (last == null || now.minus(last.taken()).compareTo(CENSUS) >= 0) {
            HostIntervals intervals = last == null ? HostIntervals.SMALL : last.intervals();
            try {
                intervals =
                        new HostIntervals(store.names(context.layout().orders()).size());
            } catch (SpoolException unreadable) {
                // Whoever asks is about to meet the same trouble, and reports it.
            }
            last = new Census(intervals, now);
            census = last;
        }
        return last.intervals();
    }

    /** Writes a host's orders. The state must be durable, as every state from a {@link Ledger} is. */
    public void publishOrders(State state, Host host) {
        writeOrders(state, host);
        discardBefore(host.name(), host.revised(), positionsIn(ordersDirectory(host.name())));
    }

    /** Spares a committer the listing. Any older orders that this misses, the handler deletes. */
    public void replaceOrders(State state, Host host, @Nullable Host before) {
        writeOrders(state, host);
        if (before != null) {
            discardBefore(host.name(), host.revised(), List.of(before.revised()));
        }
    }

    private void writeOrders(State state, Host host) {
        Orders given = Orders.of(state, host);
        context.envelope().requireWithin(state.level(), given);
        try {
            prepare(host.name());
            orders.publish(host.name(), ordersFile(host.name(), host.revised()), given);
        } catch (SpoolException failure) {
            knownDirectories.remove(host.name());
            throw failure;
        }
    }

    /** A slow writer may be publishing old orders, and must not take away newer ones. */
    private void discardBefore(String host, Position asOf, List<Position> others) {
        for (Position other : others) {
            if (asOf.isAfter(other)) {
                store.discard(ordersFile(host, other));
            }
        }
    }

    public Optional<Orders> ordersAfter(String host, Position obeyed) {
        List<Position> present = positionsIn(ordersDirectory(host));
        if (present.contains(obeyed)) {
            discardBefore(host, obeyed, present);
        }
        return present.stream()
                .max(Comparator.naturalOrder())
                .filter(highest -> highest.isAfter(obeyed))
                .flatMap(highest -> orders.read(host, ordersFile(host, highest)));
    }

    /** The hosts that have a report, by name. */
    public List<String> reporters() {
        return hostsIn(context.layout().reports());
    }

    public Optional<Report> report(String host) {
        return reports.read(host, context.layout().reports().resolve(host));
    }

    public void publishReport(String host, Report report) {
        reports.publish(host, context.layout().reports().resolve(host), report);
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
            case MANAGER -> heartbeat(host).map(heartbeat -> signOfLife(host, heartbeat));
            case HANDLER -> report(host).map(Report::pulse);
        };
    }

    private Pulse signOfLife(String host, Heartbeat heartbeat) {
        Optional<Report> report = heartbeat.isResting() ? report(host) : Optional.empty();
        return report.map(Report::pulse)
                .filter(pulse -> pulse.daemon().equals(heartbeat.pulse().daemon()))
                .orElse(heartbeat.pulse());
    }

    public void publishHeartbeat(String host, Heartbeat heartbeat) {
        context.publish(context.layout().managers().resolve(host), heartbeat, false);
    }

    public void forget(String host) {
        store.discard(context.layout().reports().resolve(host));
        store.discard(context.layout().managers().resolve(host));
        Path directory = ordersDirectory(host);
        store.allNames(directory).forEach(name -> store.discard(directory.resolve(name)));
        store.discard(directory);
        orders.forget(host);
        reports.forget(host);
        knownDirectories.remove(host);
    }

    /** Makes sure of a host's orders directory, and returns it. */
    public Path prepare(String host) {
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

    public Path ordersDirectory(String host) {
        return context.layout().orders().resolve(host);
    }
}
