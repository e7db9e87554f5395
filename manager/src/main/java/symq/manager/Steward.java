package symq.manager;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import symq.model.Position;
import symq.model.host.Report;
import symq.model.site.Host;
import symq.model.site.Machine;
import symq.model.site.Site;
import symq.model.state.State;
import symq.planner.attempts.HostNews;
import symq.planner.attempts.InferredEnds;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.HostIntervals;
import symq.spool.hosts.Permits;
import symq.spool.store.Ticker;

/**
 * Reads the reports of the hosts that this manager looks after, and sees that their orders arrive. A host with jobs is
 * read as often as the site's {@link HostIntervals} allows, and any other once for each of its beats.
 */
final class Steward {
    /** Requests wait for the step, and on a network each read is a round trip or two. */
    private static final int READS_PER_STEP = 128;

    private record Sent(Position orders, Duration at) {}

    /** @param known the host as the ledger had it then */
    private record Read(Duration at, @Nullable Host known) {}

    private final HostFiles files;
    private final Permits permits;
    private final String self;
    private final Ticker ticker;
    private final HeartbeatTimer timer;
    private final Map<String, Sent> sent = new HashMap<>();
    private final Map<String, Read> reads = new HashMap<>();

    /** The one that has gone longest unread comes first. */
    private final Set<String> wards = new LinkedHashSet<>();

    private @Nullable ActiveManagers wardsRoster;
    private @Nullable Machine wardsMachine;
    private Duration wardsListed = Duration.ZERO;
    private List<String> justRead = List.of();

    Steward(HostFiles files, Permits permits, String self, Ticker ticker, WorkingClock clock) {
        this.files = files;
        this.permits = permits;
        this.self = self;
        this.ticker = ticker;
        this.timer = new HeartbeatTimer(clock);
    }

    /** The news of those hosts that are due to be read. If it is lost, each is due again within a beat. */
    List<HostNews> gather(State state, ActiveManagers roster) {
        Site.Settings settings = state.site().settings();
        HostIntervals intervals = files.intervals();
        Duration beat = intervals.beat(settings);
        Duration gap = intervals.reportGap(settings);
        Duration now = ticker.elapsed();
        // The machine is made anew whenever a host joins or leaves.
        if (!roster.equals(wardsRoster) || state.machine() != wardsMachine || isDue(wardsListed, now, beat)) {
            findWards(state, roster);
            wardsListed = now;
        }
        justRead = wards.stream()
                .filter(host -> isDue(state, host, now, beat, gap))
                .limit(READS_PER_STEP)
                .toList();
        return justRead.stream().map(host -> read(state, host, now)).toList();
    }

    /** The longest that the next {@link #gather} may be put off, unless a file event tells of a report. */
    Duration untilDue(State state) {
        if (justRead.size() == READS_PER_STEP) {
            return Duration.ZERO;
        }
        Site.Settings settings = state.site().settings();
        long gap = files.intervals().reportGap(settings).toNanos();
        if (gap > 0) {
            return Duration.ofNanos(gap - Math.floorMod(ticker.elapsed().toNanos(), gap));
        }
        // A host that seemed idle may have reported already, and that file event is spent.
        boolean missed = wards.stream().anyMatch(host -> isBusy(state, host) && !justRead.contains(host));
        return missed ? Duration.ZERO : settings.heartbeat();
    }

    /** Takes back the jobs that were sent to hosts which are not heard, and that provably never started there. */
    List<InferredEnds> withdraw(State state, List<HostNews> news) {
        var withdrawn = new ArrayList<InferredEnds>();
        for (HostNews item : news) {
            Host host = state.host(item.host()).orElse(null);
            Report report = item.report();
            if (host == null || report == null || host.contact() == Host.Contact.UP || item.changesHost(state)) {
                continue;
            }
            InferredEnds unstarted = InferredEnds.ofUnstarted(state, host.name(), report);
            if (!unstarted.attempts().isEmpty() && permits.withdraw(host.name(), report, host.revised())) {
                withdrawn.add(unstarted);
            }
        }
        return withdrawn;
    }

    /** For when the last news was thrown away. */
    void readAgain() {
        justRead.forEach(reads::remove);
    }

    void standBy() {
        wardsRoster = null;
        wards.clear();
        forgetAllButWards();
    }

    /**
     * Whoever commits an entry publishes its orders, but may die first. So when a report has lagged for a beat, the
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

    private void findWards(State state, ActiveManagers roster) {
        var hosts = new TreeSet<>(files.reporters());
        state.hosts().forEach(host -> hosts.add(host.name()));
        hosts.removeIf(host -> !roster.stewards(self, host));
        wards.retainAll(hosts);
        wards.addAll(hosts);
        forgetAllButWards();
        wardsRoster = roster;
        wardsMachine = state.machine();
    }

    private void forgetAllButWards() {
        timer.watchOnly(wards);
        sent.keySet().retainAll(wards);
        reads.keySet().retainAll(wards);
    }

    private boolean isDue(State state, String host, Duration now, Duration beat, Duration gap) {
        Read last = reads.get(host);
        Host known = state.host(host).orElse(null);
        if (last == null || hasRejoined(last.known(), known) || isDue(last.at(), now, beat)) {
            return true;
        }
        return (gap.isZero() || isDue(last.at(), now, gap)) && isBusy(state, host);
    }

    private static boolean isBusy(State state, String host) {
        return !state.tenantsOn(host).isEmpty();
    }

    /** Periods are counted from one origin, so that hosts fall due together and their news shares an entry. */
    private static boolean isDue(Duration last, Duration now, Duration period) {
        return Math.floorDiv(last.toNanos(), period.toNanos()) != Math.floorDiv(now.toNanos(), period.toNanos());
    }

    /** A daemon that starts commits that itself, and may bring a manager which the roster should have at once. */
    private static boolean hasRejoined(@Nullable Host before, @Nullable Host now) {
        return now != null
                && (before == null
                        || before.contact() != now.contact()
                        || !before.enrolled().equals(now.enrolled()));
    }

    private HostNews read(State state, String host, Duration now) {
        Report report = files.report(host).orElse(null);
        reads.put(host, new Read(now, state.host(host).orElse(null)));
        wards.remove(host);
        wards.add(host);
        HeartbeatTimer.Sight sight = timer.observe(host, report == null ? null : report.pulse());
        return new HostNews(host, report, timer.stillFor(sight), sight.moved());
    }

    /** A host that is not beating is not reading either. */
    private Duration interval(Site.Settings settings, Host host, HostNews item) {
        boolean listening =
                host.contact() == Host.Contact.UP || item.stillFor().compareTo(settings.managerTimeout()) < 0;
        return listening ? files.intervals().beat(settings) : settings.hostTimeout();
    }
}
