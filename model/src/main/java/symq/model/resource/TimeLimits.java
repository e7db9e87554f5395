package symq.model.resource;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How long a job may run. Null is no limit. */
public record TimeLimits(
        @Nullable Duration walltime, @Nullable Duration cpuTime) {
    public static final TimeLimits NONE = new TimeLimits(null, null);
}
