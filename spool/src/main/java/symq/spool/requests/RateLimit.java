package symq.spool.requests;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import symq.model.Limits;

/**
 * Holds each sender to so many requests and bytes a second. A second begins with a sender's first request, and lasts
 * longer after one that was larger than its whole allowance. For one thread.
 */
final class RateLimit {
    private static final class Second {
        private final Duration began;
        private int requests;
        private long bytes;

        Second(Duration began) {
            this.began = began;
        }

        Duration end() {
            return began.plusMillis(Math.max(1000, 1000 * bytes / Limits.REQUEST_BYTES_PER_SECOND));
        }
    }

    private final Map<Integer, Second> byUid = new HashMap<>();
    private Duration now = Duration.ZERO;
    private int rate;

    /** Starts a round, at a time on the monotonic clock. */
    void begin(Duration time, int requestsPerSecond) {
        now = time;
        rate = requestsPerSecond;
        byUid.values().removeIf(second -> second.end().compareTo(time) <= 0);
    }

    boolean allows(int uid) {
        Second second = byUid.get(uid);
        return second == null || (second.requests < rate && second.bytes < Limits.REQUEST_BYTES_PER_SECOND);
    }

    void countRequest(int uid) {
        secondOf(uid).requests++;
    }

    void countBytes(int uid, int bytes) {
        secondOf(uid).bytes += bytes;
    }

    private Second secondOf(int uid) {
        return byUid.computeIfAbsent(uid, _ -> new Second(now));
    }
}
