package symq.spool.store;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** Time, as daemons and commands use it, so that a simulation can supply its own. */
public interface Ticker {
    Ticker SYSTEM = new Ticker() {
        @Override
        public Instant now() {
            return Instant.ofEpochMilli(System.currentTimeMillis());
        }

        @Override
        public Duration elapsed() {
            return Duration.ofNanos(System.nanoTime());
        }

        @Override
        public void pause(Duration length) {
            LockSupport.parkNanos(length.toNanos());
        }
    };

    /** The wall clock. No promise rests on it. */
    Instant now();

    /** A monotonic clock with an arbitrary origin. */
    Duration elapsed();

    /** Waits about this long. */
    void pause(Duration length);
}
