package symq.model.job;

import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.dependency.Dependency;
import symq.model.dependency.OpenConditions;
import symq.model.outcome.Cause;

/**
 * What is left of a job's dependencies.
 *
 * @param open the conditions that are neither met nor lost; each names a job that has not finished, or is a
 *     {@link Dependency.Kind#AFTER_UNLESS_ERROR} on one that ended in error, or a
 *     {@link Dependency.Kind#AFTER_COUNTERPART} that can never be met
 * @param unclaimed how many more jobs must name this one with a {@code before} type
 * @param never why the job can never run; unless it lingers, it then finishes in the same entry
 */
public record Waits(
        List<Dependency> open, int unclaimed, @Nullable Cause never) {
    public static final Waits NONE = new Waits(List.of(), 0, null);

    public Waits {
        open = OpenConditions.of(open);
    }

    /** {@link #open}, with its index. */
    public OpenConditions conditions() {
        return OpenConditions.of(open);
    }

    /** For an array that is not held back as a whole, what one of its tasks waits for. */
    Waits ofTask(int index) {
        return !conditions().holdBackTask(index)
                ? NONE
                : new Waits(
                        open.stream()
                                .filter(each -> each.isForOneTask() && each.count() == index)
                                .map(each -> new Dependency(Dependency.Kind.AFTEROK, each.job(), 0))
                                .toList(),
                        0,
                        null);
    }

    public boolean holdsBack() {
        return never != null || unclaimed > 0 || conditions().holdBack();
    }
}
