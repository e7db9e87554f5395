package symq.planner.rules;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;

/** Holds a job until the start time that it asked for. */
final class StartTimeGate implements Gate {
    private final Instant now;
    private @Nullable Instant soonest;

    StartTimeGate(Instant now) {
        this.now = now;
    }

    @Override
    public Verdict judge(Job job) {
        Instant notBefore = job.spec().demand().notBefore();
        if (notBefore == null || !notBefore.isAfter(now)) {
            return Verdict.ANYWHERE;
        }
        soonest = soonest == null || notBefore.isBefore(soonest) ? notBefore : soonest;
        return Verdict.closed(new WaitReason.StartTime(), notBefore);
    }

    @Override
    public @Nullable Instant nextChange() {
        return soonest;
    }
}
