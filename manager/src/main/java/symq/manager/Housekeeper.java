package symq.manager;

import java.time.Duration;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.Sweeper;
import symq.spool.store.Ticker;

/** An active manager's slow work, kept off its loop: packing old entries, sweeping up, and deleting what failed jobs left. For one thread. */
public final class Housekeeper {
    private final Spool spool;
    private final Ticker ticker;
    private final Sweeper sweeper;
    private Duration lastSweep;
    private Duration nextExpiry;

    /** The setting by which payloads last expired. */
    private Duration keptFor = Duration.ZERO;

    public Housekeeper(Spool spool, Ticker ticker) {
        this.spool = spool;
        this.ticker = ticker;
        sweeper = spool.newSweeper();
        lastSweep = ticker.elapsed();
        nextExpiry = lastSweep;
    }

    public void step() {
        spool.ledger().pack();
        State state = spool.ledger().refresh();
        Duration now = ticker.elapsed();
        expirePayloads(state, now);
        if (now.minus(lastSweep).compareTo(Horizon.delay(state.site().settings())) >= 0) {
            lastSweep = now;
            sweeper.sweep(state);
            spool.forgetOldHistory(state);
        }
    }

    /** As often as it sweeps, but sooner if they are kept for less than that, or the setting has changed. */
    private void expirePayloads(State state, Duration now) {
        Duration setting = state.site().settings().safeguards().failedKeptFor();
        if (now.compareTo(nextExpiry) < 0 && setting.equals(keptFor)) {
            return;
        }
        keptFor = setting;
        Duration usual = Horizon.delay(state.site().settings());
        nextExpiry = now.plus(setting.isZero() || setting.compareTo(usual) > 0 ? usual : setting);
        if (!spool.keptPayloads().expire(state)) {
            nextExpiry = now;
        }
    }
}
