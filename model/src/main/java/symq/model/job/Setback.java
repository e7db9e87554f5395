package symq.model.job;

import org.jspecify.annotations.Nullable;

/**
 * Why a job is in the queue again.
 *
 * @param failedOn the host that could not launch it, which it now avoids where it can
 * @param counts whether it uses up one of the site's {@code max_reruns}
 */
public record Setback(String reason, @Nullable String failedOn, boolean counts) {
    /** Opens the reason after {@code qrerun}; a user's name follows. */
    public static final String RERUN = "rerun by ";
}
