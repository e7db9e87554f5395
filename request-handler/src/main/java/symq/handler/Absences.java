package symq.handler;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import symq.model.job.AttemptId;

/** Times how long payloads have been missing, counting only time in which the spool answered. */
final class Absences {
    /** A stall is one long gap between two reads, so no single gap counts for more than a part of the timeout. */
    private static final int LEAST_GAPS = 4;

    private final Map<AttemptId, Duration> missingFor = new HashMap<>();
    private final Map<AttemptId, Duration> lastMissed = new HashMap<>();

    /** Notes a read that found nothing, and says whether it is time to give up. */
    boolean missed(AttemptId attempt, Duration now, Duration timeout) {
        Duration gap = now.minus(requireNonNullElse(lastMissed.put(attempt, now), now));
        Duration counted = Collections.min(List.of(gap, timeout.dividedBy(LEAST_GAPS)));
        return missingFor.merge(attempt, counted, Duration::plus).compareTo(timeout) >= 0;
    }

    void spoolFailed() {
        lastMissed.clear();
    }

    void retain(Set<AttemptId> listed) {
        missingFor.keySet().retainAll(listed);
        lastMissed.keySet().retainAll(listed);
    }
}
