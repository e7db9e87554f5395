package symq.model.job;

import org.jspecify.annotations.Nullable;

/**
 * How a job ended.
 *
 * @param exitStatus an {@link ExitStatus}; null if it was deleted before it ran
 * @param remark what went wrong or who deleted it; empty for a script that ended by itself
 */
public record Outcome(@Nullable Integer exitStatus, Usage usage, String remark) {}
