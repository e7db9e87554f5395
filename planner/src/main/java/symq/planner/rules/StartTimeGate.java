package symq.planner.rules;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;

/** Holds a job until its {@code -a} time. */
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
        return new Verdict.Closed(new Wait("its start time has not come", "submit it without -a", notBefore));
    }

    @Override
    public @Nullable Instant nextChange() {
        return soonest;
    }
}
