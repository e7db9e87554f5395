package symq.model.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is left of a job's dependencies.
 *
 * @param open the conditions that are neither met nor lost; each names a job that has not finished
 * @param unclaimed how many more jobs must name this one with a {@code before} type
 * @param never why the job can never run; it then finishes in the same entry
 */
public record Waits(
        List<Dependency> open, int unclaimed, @Nullable String never) {
    public static final Waits NONE = new Waits(List.of(), 0, null);

    public boolean holdsBack() {
        return never != null
                || unclaimed > 0
                || open.stream().anyMatch(condition -> condition.kind() != Dependency.Kind.RUNONE);
    }
}
