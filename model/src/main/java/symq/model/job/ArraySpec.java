package symq.model.job;

import org.jspecify.annotations.Nullable;

/**
 * The tasks that an array was submitted with.
 *
 * @param most how many may be under way at once; null for no limit
 */
public record ArraySpec(Indices indices, @Nullable Integer most) {}
