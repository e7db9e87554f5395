package symq.qmgr.manager;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.site.Site;
import symq.planner.admission.HostNews;
import symq.spool.HostFiles;
import symq.spool.Spool;
import symq.spool.SpoolException;
import symq.spool.Ticker;

/** Publishes this manager's heartbeat and watches the others'. The first few by name that are alive are active. */
final class Peers {
    private static final Logger LOG = LoggerFactory.getLogger(Peers.class);

    private final Spool spool;
    private final String host;
    private final Pulse.DaemonId daemon;
    private final Ticker ticker;
    private final WorkingClock clock;
    private final Stillness stillness;
    private final Set<String> known = new TreeSet<>();
    private final Map<String, Pulse.DaemonId> daemons = new HashMap<>();
    private Duration alertUntil = Duration.ZERO;
    private long beat = -1;
    private @Nullable Duration lastBeat;
    private Roster roster = new Roster(List.of());

    Peers(Spool spool, String host, Pulse.DaemonId daemon, Ticker ticker, WorkingClock clock) {
        this.spool = spool;
        this.host = host;
        this.daemon = daemon;
        this.ticker = ticker;
        this.clock = clock;
        this.stillness = new Stillness(clock);
    }

    Roster roster() {
        return roster;
    }

    Duration untilNextBeat(Site.Settings settings) {
        return lastBeat == null
                ? Duration.ZERO
                : lastBeat.plus(settings.heartbeat()).minus(ticker.elapsed());
    }

    /** Beats, and then looks at the others, so that whoever is judged has had the same chance to write. */
    void beat(Site.Settings settings) {
        try {
            publish(false);
        } catch (SpoolException failure) {
            clock.failed();
            throw failure;
        }
        lastBeat = ticker.elapsed();
        clock.wrote(lastBeat, settings.heartbeat());
        var _ = adopt(look(settings));
    }

    /**
     * A daemon that has just started may bring a manager, whose own host this one should leave alone. Its two roles start in
     * no set order, so for a heartbeat every call looks at the managers again. Returns whether the roster changed.
     */
    boolean noticeArrivals(List<HostNews> news, Site.Settings settings) {
        for (HostNews item : news) {
            Report report = item.report();
            if (report != null
                    && !item.host().equals(host)
                    && !report.pulse()
                            .daemon()
                            .equals(daemons.put(item.host(), report.pulse().daemon()))) {
                alertUntil = ticker.elapsed().plus(settings.heartbeat());
            }
        }
        return ticker.elapsed().compareTo(alertUntil) < 0 && adopt(look(settings));
    }

    private boolean adopt(Roster seen) {
        if (seen.equals(roster)) {
            return false;
        }
        LOG.info("active managers: {}", seen.active());
        roster = seen;
        return true;
    }

    /** Lets the others take over at once. */
    void leave() {
        publish(true);
    }

    private void publish(boolean stopped) {
        HostFiles files = spool.hostFiles();
        if (beat < 0) {
            beat = files.heartbeat(host).map(last -> last.pulse().beat()).orElse(0L);
        }
        var pulse = new Pulse(++beat, daemon, ticker.now(), stopped);
        files.publishHeartbeat(
                host, new HostFiles.Heartbeat(pulse, spool.ledger().link()));
    }

    private Roster look(Site.Settings settings) {
        // A name that is being replaced can vanish for a moment, so absence counts as stillness, not as leaving.
        known.add(host);
        known.addAll(spool.hostFiles().managers());
        var active = new ArrayList<String>();
        var watched = new ArrayList<String>();
        for (String peer : known) {
            if (active.size() == settings.activeManagers()) {
                break;
            }
            watched.add(peer);
            if (peer.equals(host) || isAlive(peer, settings)) {
                active.add(peer);
            }
        }
        stillness.watchOnly(watched);
        return new Roster(List.copyOf(active));
    }

    private boolean isAlive(String peer, Site.Settings settings) {
        Optional<HostFiles.Heartbeat> heartbeat = spool.hostFiles().heartbeat(peer);
        heartbeat.ifPresent(heard -> spool.ledger().advanceTo(heard.head()));
        Stillness.Sight sight = stillness.observe(
                peer, heartbeat.map(HostFiles.Heartbeat::pulse).orElse(null));
        Pulse pulse = sight.pulse();
        return pulse != null && !pulse.stopped() && stillness.stillFor(sight).compareTo(settings.managerTimeout()) < 0;
    }
}
