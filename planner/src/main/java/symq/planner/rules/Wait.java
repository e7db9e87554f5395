package symq.planner.rules;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why a job is not starting now.
 *
 * @param reason a clause for the job's owner, with no time in it: "mode day allows 00:30:00 per job"
 * @param remedy what they could change; empty if nothing
 * @param until when the reason will lapse by itself, if that is known
 */
public record Wait(String reason, String remedy, @Nullable Instant until) {}
