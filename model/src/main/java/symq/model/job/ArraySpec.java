package symq.model.job;

import org.jspecify.annotations.Nullable;

/**
 * The tasks that an array was submitted with.
 *
 * @param most how many may be under way at once; null for no limit
 * @param application makes each task a component, with a request of its own and others to wait for
 * @param torque true if it was asked for with {@code -t}
 */
public record ArraySpec(
        Indices indices,
        @Nullable Integer most,
        @Nullable Application application,
        @Nullable Boolean torque) {

    public ArraySpec withMost(@Nullable Integer limit) {
        return new ArraySpec(indices, limit, application, torque);
    }

    /** Whether its submitter expects its tasks, and not the array, in a list of ids. */
    public boolean knownByTasks() {
        return torque != null && torque;
    }
}
