package symq.planner.rules;

import org.jspecify.annotations.Nullable;
import symq.model.resource.Resources;
import symq.model.site.RunLimits;

/** What one user has running. */
record Load(long jobs, long processors, long gpus) {
    static final Load NONE = new Load(0, 0, 0);

    static Load of(Resources request) {
        return new Load(1, request.processors(), request.gpus());
    }

    Load plus(Load other) {
        return new Load(jobs + other.jobs, processors + other.processors, gpus + other.gpus);
    }

    /** The limit that the request would take this load beyond. {@code subject} is who sets it: "queue long". */
    @Nullable
    Wait objection(String subject, RunLimits limits, Resources request) {
        Wait wait = beyond(subject, limits.processors(), "processor(s)", processors, request.processors());
        wait = wait != null ? wait : beyond(subject, limits.gpus(), "GPU(s)", gpus, request.gpus());
        return wait != null ? wait : beyond(subject, limits.jobs(), "running job(s)", jobs, 1);
    }

    private static @Nullable Wait beyond(String subject, @Nullable Integer most, String what, long has, long asks) {
        if (most == null || asks == 0 || has + asks <= most) {
            return null;
        }
        String limit = subject + " allows each user " + most + " " + what;
        return asks > most
                ? new Wait(limit + ", and it asks for " + asks, "ask for " + most + " or fewer", null)
                : new Wait(
                        limit + ", and its owner has " + has, "let one of your running jobs end, or delete one", null);
    }
}
