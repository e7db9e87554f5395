package symq.manager;

import java.time.Duration;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.state.State;
import symq.spool.ledger.Entry;
import symq.spool.ledger.Ledger;
import symq.spool.store.Ticker;

/**
 * Tells from the ledger when jobs start so fast that one manager should commit for all. There is one chain, so several
 * would write small entries, spoil each other's races, and each read and plan after every entry of the others.
 *
 * <p>The first active manager leads. The others stand aside for a moment, and for another whenever they see that it has
 * started jobs that are not its own. So nothing is agreed, and nobody waits long for a leader that has died.
 */
final class RushLeadership {
    private static final int STARTS = 16;
    private static final Duration WITHIN = Duration.ofSeconds(1);

    /** With fewer jobs at once, entries are small whoever writes them, and a host's own manager hears of it soonest. */
    private static final int UNDER_WAY = 8;

    private static final Duration ASIDE = Duration.ofMillis(500);

    /** Outlasts the others' view of the same rush, so that they are back at work before the leader lets go. */
    private static final Duration LEAD = Duration.ofSeconds(2);

    private final String self;
    private final Ledger ledger;
    private final Ticker ticker;

    /** When this manager learnt of each of the latest starts. */
    private final ArrayDeque<Duration> starts = new ArrayDeque<>();

    private @Nullable Position seen;
    private Duration leadUntil;
    private Duration asideUntil;
    private boolean justBegun;

    RushLeadership(String self, Ledger ledger, Ticker ticker) {
        this.self = self;
        this.ledger = ledger;
        this.ticker = ticker;
        leadUntil = ticker.elapsed();
        asideUntil = leadUntil;
    }

    /** Takes in the entries up to {@code state}. Reads no file. */
    void observe(State state, ActiveManagers roster) {
        Position last = seen;
        seen = state.position();
        if (last == null || last.equals(seen)) {
            return;
        }
        Duration now = ticker.elapsed();
        String leader = roster.active().getFirst();
        boolean led = false;
        for (Entry entry : ledger.entriesBetween(last, state.position())) {
            for (Event event : entry.events()) {
                if (event instanceof Event.Started started) {
                    noteStart(now);
                    led |= started.manager().equals(leader)
                            && !roster.stewards(
                                    leader, started.slices().getFirst().host());
                }
            }
        }
        if (!isOn(state, now)) {
            return;
        }
        if (leader.equals(self)) {
            leadUntil = now.plus(LEAD);
        } else if (led) {
            asideUntil = now.plus(ASIDE);
        }
    }

    /**
     * Whether a plan with so many starts begins a rush, and so changes this manager's part. All see the same plan, which
     * spares them the first races. One that has lately stood aside does not again on trust, in case the leader is dead.
     */
    boolean beginsWith(int planned, ActiveManagers roster) {
        Duration now = ticker.elapsed();
        // Never twice running, or on a file server that is slower than these times no round would ever be committed.
        justBegun = !justBegun
                && seen != null
                && planned >= STARTS
                && !leads()
                && now.minus(asideUntil).compareTo(LEAD) >= 0;
        if (!justBegun) {
            return false;
        }
        if (roster.active().getFirst().equals(self)) {
            leadUntil = now.plus(LEAD);
        } else {
            asideUntil = now.plus(ASIDE);
        }
        return true;
    }

    /** For when it does not watch. What it then catches up with says nothing about the present. */
    void forget() {
        seen = null;
    }

    boolean leads() {
        return ticker.elapsed().compareTo(leadUntil) < 0;
    }

    /** How much longer it leaves the work to the leader. Not positive if it does not. */
    Duration asideFor() {
        return asideUntil.minus(ticker.elapsed());
    }

    private void noteStart(Duration now) {
        if (starts.size() == STARTS) {
            starts.removeFirst();
        }
        starts.addLast(now);
    }

    private boolean isOn(State state, Duration now) {
        return starts.size() == STARTS
                && now.minus(starts.getFirst()).compareTo(WITHIN) <= 0
                && state.jobsUnderWay().size() >= UNDER_WAY;
    }
}
