package symq.qmgr.manager;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Predicate;
import symq.model.Position;
import symq.model.State;
import symq.model.host.Report;
import symq.model.site.Host;
import symq.model.site.Site;
import symq.planner.admission.HostNews;
import symq.spool.HostFiles;
import symq.spool.Ticker;

/** Reads the reports of the hosts that this manager looks after, and sees that their orders arrive. */
final class Steward {
    private record Sent(Position orders, Duration at) {}

    private final HostFiles files;
    private final Ticker ticker;
    private final Stillness stillness;
    private final Map<String, Sent> sent = new HashMap<>();

    Steward(HostFiles files, Ticker ticker, WorkingClock clock) {
        this.files = files;
        this.ticker = ticker;
        this.stillness = new Stillness(clock);
    }

    List<HostNews> gather(State state, Predicate<String> mine) {
        var hosts = new TreeSet<>(files.reporters());
        state.hosts().forEach(host -> hosts.add(host.name()));
        hosts.removeIf(mine.negate());
        stillness.watchOnly(hosts);
        sent.keySet().retainAll(hosts);
        var news = new ArrayList<HostNews>();
        for (String host : hosts) {
            Report report = files.report(host).orElse(null);
            Stillness.Sight sight = stillness.observe(host, report == null ? null : report.pulse());
            news.add(new HostNews(host, report, stillness.stillFor(sight), sight.moved()));
        }
        return news;
    }

    void standBy() {
        stillness.watchOnly(List.of());
        sent.clear();
    }

    /**
     * Whoever commits an entry publishes its orders, but may die first. So when a report has lagged for a heartbeat, the
     * orders are written again, and again after each further one.
     */
    void republish(State state, List<HostNews> news) {
        Duration now = ticker.elapsed();
        for (HostNews item : news) {
            Host host = state.host(item.host()).orElse(null);
            Report report = item.report();
            if (host == null || (report != null && !host.revised().isAfter(report.obeyed()))) {
                sent.remove(item.host());
                continue;
            }
            Sent last = sent.get(host.name());
            if (last == null || !last.orders().equals(host.revised())) {
                sent.put(host.name(), new Sent(host.revised(), now));
            } else if (now.minus(last.at()).compareTo(interval(state.site().settings(), host, item)) >= 0) {
                files.publishOrders(state, host);
                sent.put(host.name(), new Sent(host.revised(), now));
            }
        }
    }

    /** A host that is not beating is not reading either. */
    private static Duration interval(Site.Settings settings, Host host, HostNews item) {
        boolean listening =
                host.contact() == Host.Contact.UP || item.stillFor().compareTo(settings.managerTimeout()) < 0;
        return listening ? settings.heartbeat() : settings.hostTimeout();
    }
}
