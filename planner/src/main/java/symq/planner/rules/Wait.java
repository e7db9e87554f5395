package symq.planner.rules;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why a job is not starting now.
 *
 * @param until when the cause will lapse by itself, if that is known
 */
public record Wait(WaitReason cause, @Nullable Instant until) {
    public Wait(WaitReason cause) {
        this(cause, null);
    }
}
