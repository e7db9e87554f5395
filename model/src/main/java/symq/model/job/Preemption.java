package symq.model.job;

import java.time.Duration;
import java.time.Instant;
import symq.model.outcome.MadeWayFor;

/**
 * An attempt's giving way.
 *
 * @param grace how long it has to end, from when its hosts hear of this; zero for a suspension
 */
public record Preemption(MadeWayFor occasion, Manner manner, Duration grace, Instant since) {
    public enum Manner {
        /** It ends within its grace, gives back all that it holds, and its job is queued again. */
        REQUEUE,
        /** It is stopped where it stands, and lends out its processors and nothing else. */
        SUSPEND
    }
}
