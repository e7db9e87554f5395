package symq.spool.disk;

import java.time.Duration;

/** How a loop looks for changes made on other hosts: quickly just after it found work, and more slowly from there. */
public record Polling(Duration quickest, Duration slowest) {
    public static final Polling BRISK = new Polling(Duration.ofMillis(5), Duration.ofMillis(100));

    /** The wait that follows one of length {@code last}. */
    public Duration after(Duration last, boolean foundWork) {
        return foundWork
                ? quickest
                : Duration.ofNanos(Math.clamp(last.toNanos() * 5 / 4, quickest.toNanos(), slowest.toNanos()));
    }
}
