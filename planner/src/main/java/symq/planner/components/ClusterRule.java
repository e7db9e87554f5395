package symq.planner.components;

import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.job.Component;
import symq.model.resource.Misfit;
import symq.model.resource.Resources;
import symq.model.site.ComponentRules;
import symq.model.site.Field;
import symq.model.site.Machine;
import symq.model.site.QueueSpec;
import symq.model.state.State;
import symq.planner.placement.Feasibility;
import symq.planner.placement.Room;

/** The one hard rule that a component's request cannot state: that it stays within a cluster. */
public final class ClusterRule {
    private ClusterRule() {}

    public static boolean fits(
            Machine machine, Room room, Component component, Resources request, Predicate<Field> allowed) {
        return regions(machine, component).anyMatch(region -> room.fits(request, allowed.and(region)));
    }

    /** Why a component could not run in a queue even if nothing else did. */
    public static Optional<Misfit> misfit(State state, QueueSpec queue, Component component, Resources request) {
        return Feasibility.misfit(state, queue, request).or(() -> {
            boolean fits = regions(state.machine(), component)
                    .anyMatch(region -> Feasibility.fitsWithin(
                            state,
                            queue,
                            request,
                            state.machine().fields().stream()
                                    .filter(region)
                                    .map(Field::name)
                                    .collect(Collectors.toSet())));
            return fits
                    ? Optional.empty()
                    : Optional.of(new Misfit.NoCluster(component.processors(), component.needsGpu()));
        });
    }

    /** The parts of the machine, in any one of which a component may run. */
    static Stream<Predicate<Field>> regions(Machine machine, Component component) {
        if (!component.spreads()) {
            return Stream.of(_ -> true);
        }
        return machine.fields().stream()
                .map(ComponentRules::clusterOf)
                .distinct()
                .map(cluster -> field -> ComponentRules.clusterOf(field).equals(cluster));
    }
}
