package symq.model.dependency;

import java.util.List;
import java.util.stream.Stream;

/**
 * The conditions that a job was submitted with.
 *
 * @param awaited how many later jobs will name this one with a {@code before} type
 */
public record Depend(List<Dependency> on, int awaited) {

    public static final Depend NONE = new Depend(List.of(), 0);

    /** The conditions that have changed other jobs too stay. */
    public Depend replacingOwn(List<Dependency> own) {
        return new Depend(
                Stream.concat(on.stream().filter(each -> !each.isOwn()), own.stream())
                        .toList(),
                awaited);
    }
}
