package symq.manager;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.site.Site;
import symq.planner.attempts.HostNews;
import symq.spool.Spool;
import symq.spool.hosts.HostFiles;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

/**
 * Publishes this manager's heartbeat and watches the others'. The first few by name that are alive are active. The next
 * few are deputies, which follow the ledger so as to take over at once. The others rest ({@link IdleStandby}), if their daemon's handler
 * gives a sign of life for them.
 */
final class Peers {
    private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
    private static final int DEPUTIES = 2;

    private final Spool spool;
    private final String host;
    private final Pulse.DaemonId daemon;
    private final Ticker ticker;
    private final WorkingClock clock;
    private final HeartbeatTimer timer;
    private final NavigableSet<String> known = new TreeSet<>();
    private final Map<String, Pulse.DaemonId> daemons = new HashMap<>();
    private Duration alertUntil = Duration.ZERO;
    private long beat = -1;
    private @Nullable Duration lastBeat;
    private ActiveManagers roster = new ActiveManagers(List.of());
    private Site.Settings settings = Site.Settings.DEFAULT;

    /** Whether it is active or a deputy, or has yet to find out. */
    private boolean inFront = true;

    /** From a peer that the last look saw to be beating. */
    private HostFiles.@Nullable View vouched;

    private @Nullable IdleStandby rest;

    /** Those that an active manager had given up while this one rested, and that need not be timed again. */
    private final Set<String> passedOver = new HashSet<>();

    Peers(Spool spool, String host, Pulse.DaemonId daemon, Ticker ticker, WorkingClock clock) {
        this.spool = spool;
        this.host = host;
        this.daemon = daemon;
        this.ticker = ticker;
        this.clock = clock;
        this.timer = new HeartbeatTimer(clock);
    }

    ActiveManagers roster() {
        return roster;
    }

    Duration untilNextBeat() {
        return lastBeat == null
                ? Duration.ZERO
                : lastBeat.plus(rest == null ? settings.heartbeat() : rest.period())
                        .minus(ticker.elapsed());
    }

    /** Takes settings that the ledger has changed since the last beat. */
    void follow(Site.Settings latest) {
        settings = latest;
    }

    /** Beats, and then looks at the others, so that whoever is judged has had the same chance to write. */
    void beat() {
        if (rest != null && rest.look().filter(this::leavesNoPlace).isPresent()) {
            lastBeat = ticker.elapsed();
            return;
        }
        if (rest != null) {
            List<String> active = rest.view().active();
            passedOver.addAll(known.headSet(active.getLast()));
            active.forEach(passedOver::remove);
            rest = null;
        }
        if (inFront) {
            settings = spool.ledger().refresh().site().settings();
        }
        try {
            publish(false, false);
        } catch (SpoolException failure) {
            clock.failed();
            throw failure;
        }
        lastBeat = ticker.elapsed();
        clock.wrote(lastBeat, settings.heartbeat());
        var _ = adopt(look());
        HostFiles.View view = vouched;
        if (!inFront && view != null && leavesNoPlace(view) && handlerSpeaksForIt()) {
            publish(false, true);
            rest = new IdleStandby(spool.hostFiles(), view);
            timer.watchOnly(List.of());
            clock.failed();
        }
    }

    /**
     * A daemon that has just started may bring a manager, whose own host this one should leave alone. Its two roles start in
     * no set order, so for a heartbeat every call looks at the managers again. Returns whether the roster changed.
     */
    boolean noticeArrivals(List<HostNews> news) {
        for (HostNews item : news) {
            Report report = item.report();
            if (report != null
                    && !item.host().equals(host)
                    && !report.pulse()
                            .daemon()
                            .equals(daemons.put(item.host(), report.pulse().daemon()))
                    && !isBehind(item.host(), roster.active(), settings)) {
                alertUntil = ticker.elapsed().plus(settings.heartbeat());
            }
        }
        return ticker.elapsed().compareTo(alertUntil) < 0 && adopt(look());
    }

    /** Lets the others take over at once. */
    void leave() {
        publish(true, false);
    }

    private boolean adopt(ActiveManagers seen) {
        inFront = !isFarBehind(seen.active(), settings);
        if (seen.equals(roster)) {
            return false;
        }
        LOG.info("active managers: {}", seen.active());
        roster = seen;
        return true;
    }

    private boolean leavesNoPlace(HostFiles.View view) {
        return isFarBehind(view.active(), view.settings());
    }

    private boolean isFarBehind(List<String> active, Site.Settings under) {
        return isBehind(host, active, under)
                && known.subSet(active.getLast(), false, host, false).stream()
                        .skip(DEPUTIES - 1)
                        .findAny()
                        .isPresent();
    }

    private static boolean isBehind(String peer, List<String> active, Site.Settings under) {
        return active.size() >= under.activeManagers() && peer.compareTo(active.getLast()) > 0;
    }

    private boolean handlerSpeaksForIt() {
        return spool.hostFiles()
                .report(host)
                .filter(report -> report.pulse().daemon().equals(daemon))
                .isPresent();
    }

    private void publish(boolean stopped, boolean resting) {
        HostFiles files = spool.hostFiles();
        if (beat < 0) {
            beat = files.heartbeat(host).map(last -> last.pulse().beat()).orElse(0L);
        }
        var pulse = new Pulse(++beat, daemon, ticker.now(), stopped);
        var view = roster.active().contains(host) ? new HostFiles.View(settings, roster.active()) : null;
        files.publishHeartbeat(
                host, new HostFiles.Heartbeat(pulse, spool.ledger().link(), view, resting ? true : null));
    }

    private ActiveManagers look() {
        // A name that is being replaced can vanish for a moment, so absence counts as stillness, not as leaving.
        known.add(host);
        known.addAll(spool.hostFiles().managers());
        var active = new ArrayList<String>();
        var watched = new ArrayList<String>();
        vouched = null;
        for (String peer : known) {
            if (active.size() >= settings.activeManagers()) {
                break;
            }
            watched.add(peer);
            if (peer.equals(host) || isAtWork(peer)) {
                active.add(peer);
            }
        }
        timer.watchOnly(watched);
        HostFiles.View view = vouched;
        if (!inFront && view != null) {
            settings = view.settings();
        }
        return new ActiveManagers(List.copyOf(active));
    }

    /** One that rests is passed over. It wakes by itself when it sees that, or that the active ones are too few. */
    private boolean isAtWork(String peer) {
        HostFiles.Heartbeat heartbeat = spool.hostFiles().heartbeat(peer).orElse(null);
        if (heartbeat != null && inFront) {
            var _ = spool.ledger().advanceTo(heartbeat.head());
        }
        HeartbeatTimer.Sight sight = timer.observe(peer, heartbeat == null ? null : heartbeat.pulse());
        if (sight.moved()) {
            passedOver.remove(peer);
        }
        if (passedOver.contains(peer) || (heartbeat != null && heartbeat.isResting())) {
            return false;
        }
        Pulse pulse = sight.pulse();
        if (pulse == null || pulse.stopped()) {
            return false;
        }
        Duration still = timer.stillFor(sight);
        if (vouched == null && heartbeat != null && sight.moved() && still.isZero()) {
            vouched = heartbeat.view();
        }
        return still.compareTo(settings.managerTimeout()) < 0;
    }
}
