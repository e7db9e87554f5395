package symq.accounting.report;

import java.util.Arrays;

/** Waits in milliseconds, all kept, so that the percentiles are exact. */
final class WaitTimes {
    private long[] waits = new long[16];
    private int count;
    private boolean sorted;

    void add(long wait) {
        if (count == waits.length) {
            waits = Arrays.copyOf(waits, count * 2);
        }
        waits[count++] = wait;
        sorted = false;
    }

    int count() {
        return count;
    }

    long countBetween(long least, long above) {
        return Arrays.stream(waits, 0, count)
                .filter(wait -> wait >= least && wait < above)
                .count();
    }

    /** The shortest wait that so many percent did not exceed, in words; a dash if there are no waits. */
    String percentile(int percent) {
        if (!sorted) {
            Arrays.sort(waits, 0, count);
            sorted = true;
        }
        return count == 0 ? "–" : PageText.length((double) waits[(int) Math.ceilDiv((long) count * percent, 100) - 1]);
    }

    String mean() {
        return count == 0
                ? "–"
                : PageText.length(Arrays.stream(waits, 0, count).average().orElseThrow());
    }
}
