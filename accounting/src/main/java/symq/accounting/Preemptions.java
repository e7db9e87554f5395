package symq.accounting;

import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.outcome.MadeWayFor;

/**
 * For whom one run made way, and who made way for it. Times are milliseconds.
 *
 * @param requeue null unless it ended to make way
 * @param suspensions in order; it has no processors during them
 * @param displaced the jobs that made way for it
 */
public record Preemptions(@Nullable Requeue requeue, List<Suspension> suspensions, List<String> displaced) {
    public static final Preemptions NONE = new Preemptions(null, List.of(), List.of());

    /**
     * @param ran how long the run had worked
     * @param warned whether it had its warning signal, so that it may have saved that work
     */
    public record Requeue(String madeWayFor, long ran, boolean warned) {}

    /** @param to null while it lasts */
    public record Suspension(
            String madeWayFor, long from, @Nullable Long to) {
        long length() {
            return to == null ? 0 : to - from;
        }
    }

    /** As the index and the page name an occasion. */
    public static String nameOf(MadeWayFor occasion) {
        return switch (occasion) {
            case MadeWayFor.Job it -> "job " + it.job();
            case MadeWayFor.Mode(var name) -> "mode " + name;
            case MadeWayFor.Drain(var host, var by) -> "drain of " + host + " by " + by;
        };
    }

    /** Of the suspensions that are over. */
    public long suspendedMillis() {
        return suspensions.stream().mapToLong(Suspension::length).sum();
    }

    /** For how long a run that is under way has had its processors. */
    long ranBetween(long started, long now) {
        long until = isSuspended() ? suspensions.getLast().from() : now;
        return Math.max(0, until - started - suspendedMillis());
    }

    public boolean isSuspended() {
        return !suspensions.isEmpty() && suspensions.getLast().to() == null;
    }
}
