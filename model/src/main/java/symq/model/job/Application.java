package symq.model.job;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.Indices;
import symq.model.outcome.Cause;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;

/**
 * A graph of components. It is submitted as an array, whose task {@code n} is component {@code n}.
 *
 * @param components each after all its inputs, so there is no cycle
 */
public record Application(List<Component> components) implements JobKind.Parent {
    /**
     * How a component that was started ended.
     *
     * @param status null if it was deleted before it ran
     * @param field where its output was made; null if it was nowhere
     */
    public record End(
            int index, @Nullable Integer status, @Nullable String field) {
        public boolean succeeded() {
            return status != null && status == 0;
        }
    }

    public Component component(int index) {
        return components.get(index);
    }

    @Override
    public Indices indices() {
        return new Indices(List.of(new Indices.Run(0, components.size() - 1, 1)));
    }

    @Override
    public @Nullable Integer most() {
        return null;
    }

    /** The unstarted components whose inputs have all succeeded. */
    public List<Integer> ready(Tasks progress) {
        BitSet succeeded = succeeded(progress);
        return progress.unstarted().stream()
                .filter(index -> component(index).inputs().stream().allMatch(input -> succeeded.get(input.from())))
                .boxed()
                .toList();
    }

    /** The names of a component's inputs that have yet to succeed. */
    public List<String> awaitedBy(int index, Tasks progress) {
        BitSet succeeded = succeeded(progress);
        return component(index).inputs().stream()
                .filter(input -> !succeeded.get(input.from()))
                .map(input -> component(input.from()).name())
                .toList();
    }

    /** Those components, and all that depend on them however indirectly. */
    public Indices from(Indices roots) {
        var reached = new BitSet();
        for (int index = 0; index < components.size(); index++) {
            reached.set(
                    index,
                    roots.has(index)
                            || component(index).inputs().stream().anyMatch(input -> reached.get(input.from())));
        }
        return new Indices(reached.stream()
                .mapToObj(index -> new Indices.Run(index, index, 1))
                .toList());
    }

    /** Why a component was dropped before it started. */
    Cause whyDropped(int index, Tasks progress) {
        return progress.ends().stream()
                .filter(end -> !end.succeeded() && from(Indices.of(end.index())).has(index))
                .findFirst()
                .<Cause>map(
                        end -> new Cause.InputFailed(component(end.index()).name(), ExitStatus.ending(end.status())))
                .orElse(new Cause.InputDeleted());
    }

    /** The application's own, once it is over. */
    public Outcome outcome(Tasks progress) {
        Outcome counted = progress.outcome();
        if (progress.succeeded() == components.size()) {
            return counted;
        }
        var causes = new ArrayList<Cause>();
        progress.ends().stream()
                .filter(end -> !end.succeeded())
                .limit(3)
                .map(end -> new Cause.ComponentFailed(component(end.index()).name(), ExitStatus.ending(end.status())))
                .forEach(causes::add);
        int unrun = components.size() - progress.ends().size();
        if (unrun > 0) {
            causes.add(new Cause.ComponentsNotRun(unrun, components.size()));
        }
        return new Outcome(counted.ending(), Usage.NONE, List.copyOf(causes));
    }

    private static BitSet succeeded(Tasks progress) {
        var succeeded = new BitSet();
        progress.ends().forEach(end -> succeeded.set(end.index(), end.succeeded()));
        return succeeded;
    }
}
