package symq.manager;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Counts only the time in which this manager's own heartbeats reached the spool. A stalled or full file server stops
 * this clock along with everyone's counters, and so condemns nobody.
 */
final class WorkingClock {
    private Duration total = Duration.ZERO;
    private @Nullable Duration lastWrite;

    Duration read() {
        return total;
    }

    /** A heartbeat, due every {@code period}, has been written at this monotonic time. */
    void wrote(Duration now, Duration period) {
        if (lastWrite != null) {
            Duration gap = now.minus(lastWrite);
            // In a longer gap this process or the spool stood still, and it cannot tell which.
            total = total.plus(gap.compareTo(period.multipliedBy(2)) <= 0 ? gap : period.dividedBy(2));
        }
        lastWrite = now;
    }

    void failed() {
        lastWrite = null;
    }
}
