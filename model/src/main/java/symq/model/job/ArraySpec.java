package symq.model.job;

import org.jspecify.annotations.Nullable;

/**
 * The tasks that an array was submitted with.
 *
 * @param most how many may be under way at once; null for no limit
 * @param application makes each task a component, with a request of its own and others to wait for
 */
public record ArraySpec(
        Indices indices, @Nullable Integer most, @Nullable Application application) {
    public ArraySpec(Indices indices, @Nullable Integer most) {
        this(indices, most, null);
    }
}
