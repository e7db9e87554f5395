package symq.model.dependency;

import java.util.List;
import java.util.stream.Stream;

/**
 * The conditions that a job was submitted with.
 *
 * @param awaited how many later jobs will name this one with a {@code before} type
 * @param anyWillDo whether the first condition that is met is enough
 * @param lingers whether a job that can never start stays in the queue, for its owner to change or delete
 */
public record Depend(List<Dependency> on, int awaited, boolean anyWillDo, boolean lingers) {

    public static final Depend NONE = new Depend(List.of(), 0);

    public Depend(List<Dependency> on, int awaited) {
        this(on, awaited, false, false);
    }

    /** The conditions that have changed other jobs too stay. */
    public Depend replacingOwn(List<Dependency> own) {
        return new Depend(
                Stream.concat(on.stream().filter(each -> !each.isOwn()), own.stream())
                        .toList(),
                awaited,
                false,
                lingers);
    }
}
