package symq.model.job;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * The same job for each of these indices.
 *
 * @param knownByTasks whether its submitter expects its tasks, and not the array, in a list of ids
 */
public record ArraySpec(Indices indices, @Nullable Integer most, boolean knownByTasks) implements JobKind.Parent {
    /** How many more tasks its limit lets start. Negative if the limit was lowered below those that are live. */
    public int room(Tasks progress) {
        return requireNonNullElse(most, Integer.MAX_VALUE) - progress.live();
    }

    public ArraySpec withMost(@Nullable Integer limit) {
        return new ArraySpec(indices, limit, knownByTasks);
    }
}
