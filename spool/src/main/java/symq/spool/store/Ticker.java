package symq.spool.store;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** Time, as daemons and commands use it, so that a simulation can supply its own. */
public interface Ticker {
    Ticker SYSTEM = () -> Instant.ofEpochMilli(System.currentTimeMillis());

    /** The wall clock. No promise rests on it. */
    Instant now();

    /** A monotonic clock with an arbitrary origin. */
    default Duration elapsed() {
        return Duration.ofNanos(System.nanoTime());
    }

    /** Waits about this long. */
    default void pause(Duration length) {
        LockSupport.parkNanos(length.toNanos());
    }
}
