package symq.manager;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.state.State;
import symq.spool.ledger.Ledger;
import symq.spool.store.Ticker;

/**
 * Lets the manager's round ride in the entries that submits commit in its process. So a job that can start at once is
 * submitted and started by one entry, which also tells of the jobs that have ended since the last. Thread-safe.
 */
final class Rides implements Ledger.Passenger {
    /** A script that submits in a loop is back with the next job sooner than this. */
    private static final Duration NEXT_COMMAND = Duration.ofMillis(10);

    /** With more kinds of job waiting, or more jobs running, a plan would keep the command waiting for longer than a flush. */
    private static final int MOST_WAITING = 64;

    private static final int MOST_UNDER_WAY = 512;

    /** Outlasts a heartbeat. A manager that has not stepped for longer is stuck, and its news is old. */
    private static final Duration OFFER_LASTS = Duration.ofSeconds(3);

    private record Offer(Round round, Duration until) {}

    private final Ticker ticker;
    private volatile @Nullable Offer offer;

    /** The entry in which the manager has a place of its own. */
    private volatile Position taken = Position.NONE;

    private volatile boolean aboard;
    private volatile Duration alighted;

    Rides(Ticker ticker) {
        this.ticker = ticker;
        alighted = ticker.elapsed().minus(NEXT_COMMAND);
    }

    /** @param latest null while the manager does not work */
    void offer(@Nullable Round latest) {
        offer = latest == null ? null : new Offer(latest, ticker.elapsed().plus(OFFER_LASTS));
    }

    /** For the manager's own commit, which needs no second plan. */
    void passOver(Position entry) {
        taken = entry;
    }

    /** How long it pays to wait for the next ride, which an entry of the manager's own would hold up. May be negative. */
    Duration untilNextIsOverdue() {
        return aboard ? NEXT_COMMAND : alighted.plus(NEXT_COMMAND).minus(ticker.elapsed());
    }

    @Override
    public List<Event> board(State state) {
        Offer offered = offer;
        if (offered == null
                || offered.until().compareTo(ticker.elapsed()) < 0
                || state.position().equals(taken)
                || !isQuickToPlan(state)) {
            return List.of();
        }
        Round.Result result = faultless(offered.round(), state);
        aboard = result != null;
        if (result == null) {
            // The manager will meet the same fault and log it. Until then, commands go without.
            offer = null;
            return List.of();
        }
        return result.events();
    }

    private static Round.@Nullable Result faultless(Round round, State state) {
        try {
            Round.Result result = round.routinePart(state).decide(state);
            return result.faults().isEmpty() ? result : null;
        } catch (RuntimeException | StackOverflowError fault) {
            return null;
        }
    }

    @Override
    public void alight() {
        if (aboard) {
            alighted = ticker.elapsed();
            aboard = false;
        }
    }

    private static boolean isQuickToPlan(State state) {
        int kinds = 0;
        for (int uid : state.usersWaiting()) {
            for (var lane : state.lanesOf(uid)) {
                kinds += lane.size();
            }
            if (kinds > MOST_WAITING) {
                return false;
            }
        }
        return state.jobsUnderWay().size() <= MOST_UNDER_WAY;
    }
}
