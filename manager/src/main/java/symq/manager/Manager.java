package symq.manager;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.JobId;
import symq.model.Position;
import symq.model.host.Pulse;
import symq.model.state.Decision;
import symq.model.state.State;
import symq.planner.attempts.HostNews;
import symq.planner.scheduling.Planner;
import symq.spool.Spool;
import symq.spool.requests.Inbox;
import symq.spool.store.Ticker;

/** One host's manager. For one thread. */
public final class Manager {
    private static final Logger LOG = LoggerFactory.getLogger(Manager.class);

    /**
     * @param foundWork whether more is likely to follow soon
     * @param nextDue the longest that the next step may be put off
     */
    public record Step(boolean foundWork, Duration nextDue) {}

    private final Spool spool;
    private final String host;
    private final Planner planner;
    private final Ticker ticker;
    private final WorkingClock clock = new WorkingClock();
    private final Horizon horizon = new Horizon();
    private final Peers peers;
    private final Steward steward;
    private final RequestIntake intake;
    private final RushLeadership rush;
    private final Rides rides;
    /** Since when each job's action has been another manager's to commit. */
    private final Map<JobId, Duration> dueSince = new HashMap<>();

    private Position seen = Position.NONE;
    private boolean stoodAside;
    private Set<String> loggedFaults = Set.of();
    private volatile ActiveManagers lastRoster = new ActiveManagers(List.of());

    public Manager(Spool spool, String host, Pulse.DaemonId daemon, Planner planner, Ticker ticker) {
        this.spool = spool;
        this.host = host;
        this.planner = new RecentPlan(planner);
        this.ticker = ticker;
        peers = new Peers(spool, host, daemon, ticker, clock);
        steward = new Steward(spool.hostFiles(), spool.permits(), host, ticker, clock);
        intake = new RequestIntake(spool);
        rush = new RushLeadership(host, spool.ledger(), ticker);
        rides = new Rides(ticker);
        spool.ledger().carry(rides);
    }

    /** One pass. After a {@link SpoolException} nothing is lost, and the next step tries again. */
    public Step step() {
        if (!peers.untilNextBeat().isPositive()) {
            peers.beat();
        }
        lastRoster = peers.roster();
        if (!isActive()) {
            rides.offer(null);
            steward.standBy();
            rush.forget();
            dueSince.clear();
            return new Step(false, peers.untilNextBeat());
        }
        if (rush.asideFor().isPositive()) {
            return standAside();
        }
        // A round looks at the head itself, once it has read the reports.
        State state = stoodAside ? spool.ledger().refresh() : spool.ledger().known();
        stoodAside = false;
        watchForRush(state);
        return work(state);
    }

    /** Whether it is among the few that work, as opposed to standing by. Any thread may ask. */
    public boolean isActive() {
        return lastRoster.active().contains(host);
    }

    /** Whether it is the one that looks after that host. Any thread may ask. */
    public boolean stewards(String other) {
        ActiveManagers roster = lastRoster;
        return roster.active().contains(host) && roster.stewards(host, other);
    }

    /** Tells the other managers not to wait for this one. */
    public void leave() {
        rides.offer(null);
        peers.leave();
    }

    /** A large site has more reports than one manager could read in time, so there the work stays shared. */
    private void watchForRush(State state) {
        if (peers.roster().active().size() > 1
                && spool.hostFiles()
                        .intervals()
                        .reportGap(state.site().settings())
                        .isZero()) {
            rush.observe(state, peers.roster());
        } else {
            rush.forget();
        }
    }

    private Step standAside() {
        rides.offer(null);
        stoodAside = true;
        dueSince.clear();
        return new Step(false, Collections.min(List.of(peers.untilNextBeat(), rush.asideFor())));
    }

    private Step work(State state) {
        ActiveManagers roster = rush.leads() ? new ActiveManagers(List.of(host)) : peers.roster();
        Predicate<String> mine = other -> roster.stewards(host, other);
        List<HostNews> news = steward.gather(state, roster);
        if (peers.noticeArrivals(news)) {
            steward.readAgain();
            return new Step(true, Duration.ZERO);
        }
        // It still judges its own hosts, since a leader may not watch them for long enough to see one fall silent.
        if (rush.asideFor().isPositive() && news.stream().noneMatch(item -> item.changesHost(state))) {
            return standAside();
        }
        // Whoever can enter a personal spool commits directly.
        List<Inbox.Taken> taken =
                state.shared() ? spool.inbox().take(state.site().settings()) : List.of();
        List<Round.Served> served = intake.prepare(state, taken);
        var round = new Round(
                host,
                mine,
                news,
                steward.withdraw(state, news),
                served,
                neglected(state),
                horizon.advance(state, clock.read()),
                planner);
        rides.offer(round);
        // Decided outside the ledger's lock, so that commands do not wait for a round, which mostly has nothing to say.
        State head = spool.ledger().refresh();
        Position next = head.position().next();
        Round.Result early = round.decide(head.entering(next, ticker.now()));
        if (rush.beginsWith(early.planned(), peers.roster())) {
            steward.readAgain();
            return rush.leads() ? new Step(true, Duration.ZERO) : standAside();
        }
        Duration untilRide = rides.untilNextIsOverdue();
        if (early.hasOnlyEnds() && round.withdrawn().isEmpty() && untilRide.isPositive()) {
            steward.readAgain();
            return new Step(true, untilRide);
        }
        Round.Result result = commit(round, early, next);
        logNew(result.faults());
        dueSince.keySet().retainAll(result.leftToOthers());
        result.leftToOthers().forEach(job -> dueSince.putIfAbsent(job, clock.read()));

        State after = spool.ledger().known();
        intake.clearAway(after, taken, served);
        steward.republish(after, news);
        boolean moved = !after.position().equals(seen);
        seen = after.position();
        peers.follow(after.site().settings());
        Duration nextDue = Collections.min(List.of(peers.untilNextBeat(), steward.untilDue(after)));
        Instant nextChange = result.nextChange();
        if (nextChange != null) {
            nextDue = Collections.min(List.of(nextDue, Duration.between(ticker.now(), nextChange)));
        }
        return new Step(moved, nextDue);
    }

    /** @param early what the round decided for the entry {@code next} */
    private Round.Result commit(Round round, Round.Result early, Position next) {
        var result = new AtomicReference<>(early);
        if (!early.events().isEmpty()) {
            var _ = spool.ledger()
                    .commit(
                            head -> {
                                Round.Result latest =
                                        head.position().equals(next) && head.isFresh() && !hasDeadlines(head)
                                                ? early
                                                : round.decide(head);
                                result.set(latest);
                                rides.passOver(head.position());
                                return Decision.of(latest.events());
                            },
                            intake.securePayloads(round.requests()));
        }
        return requireNonNull(result.get());
    }

    /** A job that would have ended in time when it was planned may not by the time of its entry, after a stall. */
    private static boolean hasDeadlines(State state) {
        return !state.agenda().reservations().isEmpty()
                || !state.site().calendar().isEmpty();
    }

    /** One that lasts comes back in every round. */
    private void logNew(List<Throwable> faults) {
        faults.stream()
                .filter(fault -> !loggedFaults.contains(fault.toString()))
                .forEach(fault -> LOG.error("internal error in a round", fault));
        loggedFaults = faults.stream().map(Throwable::toString).collect(Collectors.toSet());
    }

    private Set<JobId> neglected(State state) {
        Duration latest = clock.read().minus(state.site().settings().managerTimeout());
        return dueSince.entrySet().stream()
                .filter(due -> due.getValue().compareTo(latest) <= 0)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
