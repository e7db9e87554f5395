package symq.model.outcome;

import org.jspecify.annotations.Nullable;

/**
 * Why a job is in the queue again.
 *
 * @param counts whether it uses up one of the site's {@code max_reruns}
 */
public record Setback(Cause cause, boolean counts) {
    public boolean leavesWorkToCarryOn() {
        return cause instanceof Cause.Continued
                || (cause instanceof Cause.Preempted preempted
                        && preempted.ran().isPositive());
    }

    /** The host that could not launch it or on which it failed, which it now avoids where it can. */
    public @Nullable String failedOn() {
        return switch (cause) {
            case Cause.LaunchFailed failed -> failed.host();
            case Cause.Retried retried -> retried.host();
            default -> null;
        };
    }
}
