package symq.planner.components;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.site.ComponentRules;

/**
 * An application's future as far as it has been decided. It plays out what the planner will do: components start as
 * they become ready, each as soon as there is room, in the best class that has any.
 */
final class PartialSchedule {
    private final Application application;
    private final Occupancy occupancy;
    private final CostModel costs;
    private final List<List<String>> classes;
    private final double[] paths;

    /** NaN for a component that is still to be placed. */
    private final double[] ends;

    private final @Nullable String[] clusters;
    private final List<ComponentRun> runs = new ArrayList<>();
    private long effort;

    PartialSchedule(Application application, ComponentRules rules, Occupancy occupancy, CostModel costs) {
        this.application = application;
        this.occupancy = occupancy;
        this.costs = costs;
        classes = application.components().stream().map(rules::classesFor).toList();
        paths = costs.paths();
        ends = new double[classes.size()];
        Arrays.fill(ends, Double.NaN);
        clusters = new String[ends.length];
    }

    /** For a component that is not ours to place: it has started, or never will. */
    void settle(int component, double end, @Nullable String cluster) {
        ends[component] = end;
        clusters[component] = cluster;
    }

    double secondsOn(int component, List<FieldProfile> profiles) {
        return costs.seconds(component, profiles, index -> clusters[index]);
    }

    /** The unplaced component that is ready first, and of those the one with the longest path, if any is left. */
    OptionalInt next() {
        int first = -1;
        double earliest = Double.POSITIVE_INFINITY;
        for (int component = 0; component < ends.length; component++) {
            double ready = Double.isNaN(ends[component]) ? readyAt(component) : Double.NaN;
            if (ready < earliest || (ready == earliest && paths[component] > paths[first])) {
                first = component;
                earliest = ready;
            }
        }
        return first < 0 ? OptionalInt.empty() : OptionalInt.of(first);
    }

    /** Those that end soonest come first. Empty if it never fits. */
    List<ComponentRun> choices(int component) {
        for (double time = readyAt(component); Double.isFinite(time); time = occupancy.nextEndAfter(time)) {
            List<ComponentRun> choices = choicesAt(component, time);
            if (!choices.isEmpty()) {
                return choices;
            }
        }
        return List.of();
    }

    List<ComponentRun> choicesAt(int component, double time) {
        return occupancy.ways(application.component(component), classes.get(component), time).stream()
                .map(parts -> new ComponentRun(
                        component, parts, time, time + secondsOn(component, occupancy.profilesOf(parts))))
                .sorted(Comparator.comparingDouble(ComponentRun::end))
                .toList();
    }

    void add(ComponentRun run) {
        settle(
                run.component(),
                run.end(),
                occupancy.profilesOf(run.parts()).getFirst().cluster());
        occupancy.hold(run.parts(), run.end());
        runs.add(run);
    }

    void undo() {
        ComponentRun run = runs.removeLast();
        occupancy.release(run.parts());
        settle(run.component(), Double.NaN, null);
    }

    List<ComponentRun> runs() {
        return List.copyOf(runs);
    }

    /** When all would end if each unplaced component had the fastest field to itself. Exact once all are placed. */
    double earliestEnd(double[] leastSeconds) {
        double[] hoped = ends.clone();
        double last = 0;
        for (int component = 0; component < hoped.length; component++) {
            if (Double.isNaN(hoped[component])) {
                hoped[component] = latestInput(component, hoped) + leastSeconds[component];
            }
            last = Math.max(last, hoped[component]);
        }
        return last;
    }

    double[] leastSeconds() {
        double fastest = occupancy.profiles().stream()
                .mapToDouble(FieldProfile::speed)
                .max()
                .orElse(1);
        return IntStream.range(0, ends.length)
                .mapToDouble(index -> costs.leastSeconds(index, fastest))
                .toArray();
    }

    /** How many fields, holds, components and connections it has looked at. */
    long effort() {
        return effort + occupancy.effort();
    }

    /** NaN while an input is unplaced. */
    private double readyAt(int component) {
        return latestInput(component, ends);
    }

    private double latestInput(int component, double[] times) {
        List<Component.Input> inputs = application.component(component).inputs();
        effort += 1 + inputs.size();
        double latest = 0;
        for (Component.Input input : inputs) {
            latest = Math.max(latest, times[input.from()]);
        }
        return latest;
    }
}
