package symq.model.outcome;

import java.time.Duration;
import java.util.OptionalInt;

/**
 * What a job did with its GPUs, by its hosts' readings. The times are added up over its cards.
 *
 * @param watched the time for which their utilisation could be read
 * @param busy that time, with each reading weighed by its utilisation
 * @param idle the part of that time in which the job computed nothing on the card
 * @param peakBytes the most GPU memory that it had at once on each host, added up over its hosts
 */
public record GpuUse(Duration watched, Duration busy, Duration idle, long peakBytes) {
    public static final GpuUse NONE = new GpuUse(Duration.ZERO, Duration.ZERO, Duration.ZERO, 0);

    /** In percent; empty if it was never read. */
    public OptionalInt meanUtilization() {
        return watched.isZero()
                ? OptionalInt.empty()
                : OptionalInt.of((int) Math.round(100.0 * busy.toMillis() / Math.max(1, watched.toMillis())));
    }

    /** Adds the use of other cards. */
    public GpuUse alongside(GpuUse other) {
        return new GpuUse(
                watched.plus(other.watched), busy.plus(other.busy), idle.plus(other.idle), peakBytes + other.peakBytes);
    }
}
