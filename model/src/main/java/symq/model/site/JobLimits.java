package symq.model.site;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Caps;

/**
 * The most that one job may ask for.
 *
 * @param walltime null for no limit
 */
public record JobLimits(Caps amounts, @Nullable Duration walltime) {
    public static final JobLimits NONE = new JobLimits(Caps.NONE, null);
}
