package symq.accounting.report;

/** A stretch of time in epoch milliseconds, without its end. */
public record Span(long from, long to) {
    long length() {
        return to - from;
    }

    boolean has(long time) {
        return time >= from && time < to;
    }

    /** How much of the time from {@code start} to {@code end} lies in it. */
    long overlap(long start, long end) {
        return Math.max(0, Math.min(end, to) - Math.max(start, from));
    }

    /** From 0 at its start, or before, to 1 at its end, or after. */
    double place(long time) {
        return Math.clamp((double) (time - from) / length(), 0, 1);
    }

    long at(double place) {
        return from + Math.round(place * length());
    }
}
