package symq.spool.recovery;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import symq.model.Limits;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.host.Report;
import symq.model.job.Attempt;
import symq.model.orders.Orders;
import symq.model.site.Host;
import symq.model.state.State;
import symq.spool.hosts.HostFiles;
import symq.spool.ledger.Link;
import symq.spool.migration.Format1Spool;
import symq.spool.store.Context;

/** What orders, reports and heartbeats say about a ledger that cannot speak for itself. */
final class HostEvidence {
    private final Context context;
    private final Map<String, Orders> orders = new HashMap<>();
    private final Map<String, Report> reports = new HashMap<>();
    private final List<Link> heads = new ArrayList<>();

    HostEvidence(Context context) {
        this.context = context;
        NewerFiles.requireNoneOfHosts(context);
        var files = new HostFiles(context);
        context.store().names(context.layout().orders()).stream()
                .filter(Limits::isName)
                .forEach(host -> files.ordersAfter(host, Position.NONE).ifPresent(found -> orders.put(host, found)));
        files.reporters().forEach(host -> files.report(host).ifPresent(found -> reports.put(host, found)));
        files.managers().forEach(host -> files.heartbeat(host).ifPresent(found -> heads.add(found.head())));
    }

    /** Entries that were committed. */
    List<Link> heads() {
        return heads;
    }

    /** Positions that the chain reached. */
    List<Position> positions() {
        return Stream.concat(
                        orders.values().stream().map(Orders::asOf),
                        reports.values().stream().map(Report::obeyed))
                .toList();
    }

    /** A handler forgets an attempt only once its orders drop it. Ordered to run one that it forgot, it would start it again. */
    boolean stillOrdered(Attempt attempt) {
        List<Attempt.Part> live =
                attempt.parts().stream().filter(part -> part.end() == null).toList();
        return !live.isEmpty()
                && live.stream()
                        .map(part -> orders.get(part.host()))
                        .allMatch(latest -> latest != null
                                && latest.orders().stream()
                                        .anyMatch(order -> order.attempt().equals(attempt.id())));
    }

    /** What a new epoch must know of the hosts. */
    List<Event> news(State state, boolean spoolWasOlder) {
        return Stream.concat(enrolments(state).stream(), stopsOfOlderHosts(state, spoolWasOlder).stream())
                .toList();
    }

    /** For hosts that have restarted since this state. Their handlers would take its orders to mean that they were replaced. */
    private List<Event> enrolments(State state) {
        var events = new ArrayList<Event>();
        for (Host host : state.hosts()) {
            Report report = reports.get(host.name());
            if (report != null && !report.incarnation().equals(host.incarnation())) {
                events.add(new Event.HostEnrolled(
                        host.name(), report.incarnation(), report.hardware(), report.residence()));
            }
        }
        return events;
    }

    /**
     * Stops the hosts whose daemons cannot follow the new epoch, so that they never time out and keep their jobs.
     *
     * @param all whether the spool itself has had format 1 until now
     */
    List<Event> stopsOfOlderHosts(State state, boolean all) {
        HostFiles older = Format1Spool.hostFiles(context);
        return state.hosts().stream()
                .filter(host -> host.contact() == Host.Contact.UP || host.contact() == Host.Contact.SILENT)
                .filter(host -> all || older.report(host.name()).isPresent())
                .<Event>map(host -> new Event.ContactChanged(host.name(), Host.Contact.STOPPED, host.beat(), null))
                .toList();
    }
}
