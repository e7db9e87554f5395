package symq.model.job;

import org.jspecify.annotations.Nullable;

/**
 * The same job for each of these indices.
 *
 * @param knownByTasks whether its submitter expects its tasks, and not the array, in a list of ids
 */
public record ArraySpec(Indices indices, @Nullable Integer most, boolean knownByTasks) implements JobKind.Parent {
    public ArraySpec withMost(@Nullable Integer limit) {
        return new ArraySpec(indices, limit, knownByTasks);
    }
}
