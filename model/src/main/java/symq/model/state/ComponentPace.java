package symq.model.state;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.event.Learning;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.job.Job;
import symq.model.site.ComponentRules;
import symq.model.site.Field;

/**
 * How one of a user's components has run on a class of machine.
 *
 * @param factor its time over what its {@code work} promised, as a moving mean
 */
public record ComponentPace(String application, String component, String machineClass, double factor) {

    /** What a job that has succeeded teaches, if it is a component. */
    static Optional<ComponentPace> of(State state, Job job, Duration ran) {
        Job parent = state.applicationOf(job.id()).orElse(null);
        if (parent == null || !(parent.kind() instanceof Application application)) {
            return Optional.empty();
        }
        Component component = application.component(job.id().index());
        List<Field> fields =
                state.machine().fieldsOf(requireNonNull(job.attempt()).slices());
        if (fields.isEmpty()) {
            return Optional.empty();
        }
        double promised = component.secondsAt(
                fields.stream().mapToDouble(ComponentRules::speedOf).min().orElseThrow());
        double seconds = ran.toMillis() / 1000.0;
        double transfer = transferSeconds(state, parent, component, ComponentRules.clusterOf(fields.getFirst()));
        Learning learning = state.founding.learning();
        double computing = Math.max(seconds - transfer, seconds * learning.leastComputingShare());
        return Optional.of(new ComponentPace(
                parent.spec().name(),
                component.name(),
                ComponentRules.classOf(fields.getFirst()),
                Math.max(learning.shortestPaceSeconds(), computing)
                        / Math.max(learning.shortestPaceSeconds(), promised)));
    }

    /** A user's paces with this run counted, newest first. */
    List<ComponentPace> joining(List<ComponentPace> known, Learning learning) {
        double weight = learning.paceWeight();
        double before = known.stream()
                .filter(this::isAbout)
                .mapToDouble(ComponentPace::factor)
                .findFirst()
                .orElse(factor);
        var merged = new ComponentPace(application, component, machineClass, (1 - weight) * before + weight * factor);
        return Stream.concat(Stream.of(merged), known.stream().filter(other -> !isAbout(other)))
                .limit(learning.pacesKept())
                .toList();
    }

    private boolean isAbout(ComponentPace other) {
        return application.equals(other.application)
                && component.equals(other.component)
                && machineClass.equals(other.machineClass);
    }

    private static double transferSeconds(State state, Job parent, Component component, String cluster) {
        Set<String> near = state.machine().fields().stream()
                .filter(field -> ComponentRules.clusterOf(field).equals(cluster))
                .map(Field::name)
                .collect(Collectors.toSet());
        Set<Integer> far = parent.progress().ends().stream()
                .filter(end -> !near.contains(end.field()))
                .map(Application.End::index)
                .collect(Collectors.toSet());
        return component.inputs().stream()
                .filter(input -> far.contains(input.from()))
                .mapToDouble(input -> ComponentRules.of(state.site()).transferSeconds(input.bytes()))
                .sum();
    }
}
