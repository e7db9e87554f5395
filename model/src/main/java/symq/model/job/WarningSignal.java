package symq.model.job;

import java.time.Duration;

/** Sent this long before its walltime is up. */
public record WarningSignal(int signal, Duration before, Recipients to) {
    /**
     * How much of this walltime has been used when it is sent. A job that is no longer than its warning gets it half
     * way, since at its start it could not have a handler yet, and would die of it.
     */
    public Duration dueAfter(Duration walltime) {
        return before.compareTo(walltime) < 0 ? walltime.minus(before) : walltime.dividedBy(2);
    }
}
