package symq.model.job;

import java.time.Duration;
import java.time.Instant;
import symq.model.outcome.Outcome;

/** Which finished jobs can be submitted again, and until when. Their payloads are kept for just that long. */
public final class FailedJobs {
    private FailedJobs() {}

    /** Whether it has finished, and failed or was deleted. A script that is deleted may well exit with 0. */
    public static boolean hasFailed(Job job) {
        Outcome outcome = job.outcome();
        return outcome != null && (!outcome.succeeded() || outcome.deletedBy().isPresent());
    }

    /** Whether its payload is kept now. A task has its array's, and fails with that. */
    public static boolean isKept(Job job, Duration keptFor, Instant now) {
        return hasFailed(job)
                && !job.id().isTask()
                && !job.spec().isInteractive()
                && !job.spec().isRecurring()
                && !hasExpired(job.modified(), keptFor, now);
    }

    /** With no time at all, even what ended by a clock that is ahead has. */
    public static boolean hasExpired(Instant ended, Duration keptFor, Instant now) {
        return keptFor.isZero() || Duration.between(ended, now).compareTo(keptFor) >= 0;
    }
}
