package symq.model.site;

import org.jspecify.annotations.Nullable;

/** What one user may have running at once. Null is no limit. */
public record UserLimits(
        @Nullable Integer jobs,
        @Nullable Integer processors,
        @Nullable Integer gpus) {
    public static final UserLimits NONE = new UserLimits(null, null, null);
}
