package symq.model.job;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.Indices;

/**
 * The same job for each of these indices.
 *
 * @param knownByTasks whether its submitter expects its tasks, and not the array, in a list of ids
 * @param numbered whether each task has a number of its own. The array then takes one for each from the jobs' sequence: its last
 *     task has the array's own, and the others follow that in order
 */
public record ArraySpec(Indices indices, @Nullable Integer most, boolean knownByTasks, boolean numbered)
        implements JobKind.Parent {

    public ArraySpec(Indices indices, @Nullable Integer most, boolean knownByTasks) {
        this(indices, most, knownByTasks, false);
    }

    /** How far a task's own number lies beyond the array's; null if it has none. */
    @Nullable
    Integer offsetOf(int index) {
        return numbered ? (int) ((indices.countBelow(index) + 1) % indices.size()) : null;
    }

    /** The task whose own number lies so far beyond the array's, and is not the array's. */
    public Optional<Integer> indexAt(long offset) {
        return numbered && offset > 0 && offset < indices.size()
                ? Optional.of(indices.at(offset - 1))
                : Optional.empty();
    }

    public ArraySpec withNumbers() {
        return new ArraySpec(indices, most, knownByTasks, true);
    }
    /** How many more tasks its limit lets start. Negative if the limit was lowered below those that are live. */
    public int room(Tasks progress) {
        return requireNonNullElse(most, Integer.MAX_VALUE) - progress.live();
    }

    public ArraySpec withMost(@Nullable Integer limit) {
        return new ArraySpec(indices, limit, knownByTasks, numbered);
    }
}
