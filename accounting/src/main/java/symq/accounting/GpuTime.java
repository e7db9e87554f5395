package symq.accounting;

import org.jspecify.annotations.Nullable;

/**
 * The GPU time for which there are readings, in milliseconds. A share counts as its part of the card, as it does in the time that
 * is charged.
 *
 * @param busy what was watched, weighed by its utilisation
 * @param idle the part of it in which the holder computed nothing
 */
public record GpuTime(double watched, double busy, double idle) {
    public static final GpuTime NONE = new GpuTime(0, 0, 0);

    /** From 0 to 1; null if nothing was watched. */
    public @Nullable Double utilization() {
        return watched > 0 ? busy / watched : null;
    }

    /** Null if nothing was watched. */
    public @Nullable Double idleFraction() {
        return watched > 0 ? idle / watched : null;
    }

    /** Every job pauses now and then. This is what it takes to be named for it. */
    public boolean isMostlyIdle() {
        return idle > watched / 2;
    }

    public GpuTime plus(GpuTime other) {
        return new GpuTime(watched + other.watched, busy + other.busy, idle + other.idle);
    }

    public GpuTime times(double factor) {
        return new GpuTime(watched * factor, busy * factor, idle * factor);
    }
}
