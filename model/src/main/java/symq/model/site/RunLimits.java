package symq.model.site;

import org.jspecify.annotations.Nullable;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;

/**
 * What may be running at once, for one user or for all.
 *
 * @param jobs null for no limit
 */
public record RunLimits(@Nullable Integer jobs, Caps amounts) {
    public static final RunLimits NONE = new RunLimits(null, Caps.NONE);

    // BRIDGE: go through amounts()
    public @Nullable Integer processors() {
        Long most = amounts.byName().get(Amounts.PROCESSORS);
        return most == null ? null : (Integer) most.intValue();
    }

    // BRIDGE: go through amounts()
    public @Nullable Integer gpus() {
        Long most = amounts.byName().get(Amounts.GPUS);
        return most == null ? null : (Integer) most.intValue();
    }
}
