package symq.manager;

import java.time.Duration;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.Sweeper;
import symq.spool.store.Ticker;

/** An active manager's slow work, kept off its loop: packing old entries, and sweeping up. For one thread. */
public final class Housekeeper {
    private final Spool spool;
    private final Ticker ticker;
    private final Sweeper sweeper;
    private Duration lastSweep;

    public Housekeeper(Spool spool, Ticker ticker) {
        this.spool = spool;
        this.ticker = ticker;
        sweeper = spool.newSweeper();
        lastSweep = ticker.elapsed();
    }

    public void step() {
        spool.ledger().pack();
        State state = spool.ledger().refresh();
        Duration now = ticker.elapsed();
        if (now.minus(lastSweep).compareTo(Horizon.delay(state.site().settings())) >= 0) {
            lastSweep = now;
            sweeper.sweep(state);
            spool.forgetOldHistory(state);
        }
    }
}
