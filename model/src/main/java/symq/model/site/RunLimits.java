package symq.model.site;

import org.jspecify.annotations.Nullable;
import symq.model.resource.Caps;

/**
 * What may be running at once, for one user or for all.
 *
 * @param jobs null for no limit
 */
public record RunLimits(@Nullable Integer jobs, Caps amounts) {
    public static final RunLimits NONE = new RunLimits(null, Caps.NONE);
}
