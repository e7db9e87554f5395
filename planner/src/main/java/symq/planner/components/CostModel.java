package symq.planner.components;

import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.job.Job;
import symq.model.site.ComponentRules;
import symq.model.state.ComponentPace;
import symq.model.state.State;

/** The cost model: computing, corrected by the owner's earlier runs, plus fetching inputs from other clusters. */
final class CostModel {
    private final Application application;
    private final ComponentRules rules;
    private final Map<String, List<ComponentPace>> paces;

    /** @param paces of this application's components, newest first */
    CostModel(Application application, ComponentRules rules, List<ComponentPace> paces) {
        this.application = application;
        this.rules = rules;
        this.paces = paces.stream().collect(Collectors.groupingBy(ComponentPace::component));
    }

    static CostModel of(State state, Job parent) {
        return new CostModel(
                (Application) parent.kind(),
                ComponentRules.of(state.site()),
                state.usageHistory().pacesOf(parent.owner().uid()).stream()
                        .filter(pace -> pace.application().equals(parent.spec().name()))
                        .toList());
    }

    /** For each component, the seconds at speed 1 from its start to the end of the longest chain that depends on it. */
    double[] paths() {
        double[] paths = new double[application.components().size()];
        for (int index = paths.length - 1; index >= 0; index--) {
            paths[index] += leastSeconds(index, 1);
            for (Component.Input input : application.component(index).inputs()) {
                paths[input.from()] = Math.max(paths[input.from()], paths[index]);
            }
        }
        return paths;
    }

    /**
     * @param profiles not empty; the slowest sets the pace
     * @param clusters where each component's output is; null where that is not known
     */
    double seconds(int index, List<FieldProfile> profiles, IntFunction<@Nullable String> clusters) {
        Component component = application.component(index);
        FieldProfile first = profiles.getFirst();
        double speed = first.speed();
        for (FieldProfile profile : profiles) {
            speed = Math.min(speed, profile.speed());
        }
        double seconds = component.secondsAt(speed) * factor(component, first.machineClass());
        for (Component.Input input : component.inputs()) {
            String source = clusters.apply(input.from());
            seconds += source == null || source.equals(first.cluster()) ? 0 : rules.transferSeconds(input.bytes());
        }
        return seconds;
    }

    /** No more than {@link #seconds} can be, where no field is faster than this. */
    double leastSeconds(int index, double fastest) {
        Component component = application.component(index);
        return component.secondsAt(fastest)
                * pacesOf(component).stream()
                        .mapToDouble(ComponentPace::factor)
                        .min()
                        .orElse(1);
    }

    /** On a class that it has not run on, its latest run anywhere is the best guide. */
    private double factor(Component component, String machineClass) {
        List<ComponentPace> known = pacesOf(component);
        for (ComponentPace pace : known) {
            if (pace.machineClass().equals(machineClass)) {
                return pace.factor();
            }
        }
        return known.isEmpty() ? 1 : known.getFirst().factor();
    }

    private List<ComponentPace> pacesOf(Component component) {
        return paces.getOrDefault(component.name(), List.of());
    }
}
