package symq.model.state;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
public record Pace(String application, String component, String machineClass, double factor) {
    static final int KEPT_PER_USER = 200;

    /** Walltimes are too coarse for a shorter run to teach anything. */
    private static final double SHORTEST_SECONDS = 1;

    /** A transfer may have been quicker than its estimate, so at least this much of a run counts as computing. */
    private static final double LEAST_COMPUTING = 0.1;

    /** What a job that has succeeded teaches, if it is a component. */
    static Optional<Pace> of(State state, Job job, Duration ran) {
        Job parent = state.applicationOf(job.id()).orElse(null);
        if (parent == null) {
            return Optional.empty();
        }
        Component component =
                requireNonNull(parent.application()).component(job.id().index());
        List<Field> fields =
                state.machine().fieldsOf(requireNonNull(job.attempt()).slices());
        if (fields.isEmpty()) {
            return Optional.empty();
        }
        double promised = component.secondsAt(
                fields.stream().mapToDouble(ComponentRules::speedOf).min().orElseThrow());
        double seconds = ran.toMillis() / 1000.0;
        double transfer = transferSeconds(state, parent, component, ComponentRules.clusterOf(fields.getFirst()));
        double computing = Math.max(seconds - transfer, seconds * LEAST_COMPUTING);
        return Optional.of(new Pace(
                parent.spec().name(),
                component.name(),
                ComponentRules.classOf(fields.getFirst()),
                Math.max(SHORTEST_SECONDS, computing) / Math.max(SHORTEST_SECONDS, promised)));
    }

    /** A user's paces with this run counted, newest first. */
    List<Pace> joining(List<Pace> known) {
        double before = known.stream()
                .filter(this::isAbout)
                .mapToDouble(Pace::factor)
                .findFirst()
                .orElse(factor);
        var merged = new Pace(application, component, machineClass, (before + factor) / 2);
        return Stream.concat(Stream.of(merged), known.stream().filter(other -> !isAbout(other)))
                .limit(KEPT_PER_USER)
                .toList();
    }

    private boolean isAbout(Pace other) {
        return application.equals(other.application)
                && component.equals(other.component)
                && machineClass.equals(other.machineClass);
    }

    private static double transferSeconds(State state, Job parent, Component component, String cluster) {
        Set<String> near = state.machine().fields().stream()
                .filter(field -> ComponentRules.clusterOf(field).equals(cluster))
                .map(Field::name)
                .collect(Collectors.toSet());
        Set<Integer> far = requireNonNull(parent.tasks()).ends().stream()
                .filter(end -> !near.contains(end.field()))
                .map(Application.End::index)
                .collect(Collectors.toSet());
        return component.inputs().stream()
                .filter(input -> far.contains(input.from()))
                .mapToDouble(input -> ComponentRules.of(state.site()).transferSeconds(input.bytes()))
                .sum();
    }
}
