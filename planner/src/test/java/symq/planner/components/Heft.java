package symq.planner.components;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import symq.model.job.Component;
import symq.model.site.ComponentRules;
import symq.model.site.Field;
import symq.planner.components.StreamBenchmark.Arrival;
import symq.planner.components.StreamBenchmark.Scenario;

/**
 * The list scheduler of Topcuoglu, Hariri and Wu, for components that take several processors. By falling upward rank, each
 * goes where it ends soonest, in a gap if one is long enough. It knows every true time, and plans all the applications that
 * arrive together as one graph.
 */
final class Heft {
    private record Task(int application, int index, Component component, double arrival, double rank) {}

    record Run(Map<Field, Integer> processors, int gpus, double start, double end) {
        String cluster() {
            return ComponentRules.clusterOf(processors.keySet().iterator().next());
        }
    }

    private final Scenario scenario;
    private final List<Field> fields;
    private final Map<Field, List<Run>> booked = new HashMap<>();

    private Heft(Scenario scenario, List<Field> fields) {
        this.scenario = scenario;
        this.fields = fields;
        fields.forEach(field -> booked.put(field, new ArrayList<>()));
    }

    /** By application, and then by component. */
    static Run[][] schedule(Scenario scenario, List<Field> fields, List<Arrival> stream) {
        var heft = new Heft(scenario, fields);
        var tasks = new ArrayList<Task>();
        var runs = new Run[stream.size()][];
        for (int number = 0; number < runs.length; number++) {
            runs[number] = new Run[stream.get(number).application().components().size()];
            tasks.addAll(heft.ranked(number, stream.get(number)));
        }
        tasks.sort(Comparator.comparingDouble(Task::arrival).thenComparingDouble(task -> -task.rank()));
        for (Task task : tasks) {
            Run run = heft.regions(task.component()).stream()
                    .map(region -> heft.earliest(task, region, runs[task.application()]))
                    .min(Comparator.comparingDouble(Run::end))
                    .orElseThrow();
            runs[task.application()][task.index()] = run;
            run.processors().keySet().forEach(field -> heft.booked.get(field).add(run));
        }
        return runs;
    }

    private List<Task> ranked(int number, Arrival arrival) {
        List<Component> components = arrival.application().components();
        double[] ranks = new double[components.size()];
        for (int index = ranks.length - 1; index >= 0; index--) {
            Component component = components.get(index);
            ranks[index] += regions(component).stream()
                    .mapToDouble(region -> scenario.computingSeconds(component, region))
                    .average()
                    .orElseThrow();
            for (Component.Input input : component.inputs()) {
                ranks[input.from()] =
                        Math.max(ranks[input.from()], ranks[index] + Plant.RULES.transferSeconds(input.bytes()));
            }
        }
        return IntStream.range(0, ranks.length)
                .mapToObj(index -> new Task(number, index, components.get(index), arrival.seconds(), ranks[index]))
                .toList();
    }

    /** Each host; or for a component that spreads, each cluster's hosts from some speed up. */
    private List<List<Field>> regions(Component component) {
        return fields.stream()
                .map(slowest -> fields.stream()
                        .filter(field -> component.spreads()
                                ? ComponentRules.clusterOf(field).equals(ComponentRules.clusterOf(slowest))
                                        && ComponentRules.speedOf(field) >= ComponentRules.speedOf(slowest)
                                : field.equals(slowest))
                        .filter(field -> !component.needsGpu() || field.totalGpuSlots() > 0)
                        .toList())
                .filter(region -> region.stream().mapToInt(Field::processors).sum() >= component.processors())
                .distinct()
                .toList();
    }

    private Run earliest(Task task, List<Field> region, Run[] own) {
        Component component = task.component();
        double seconds = scenario.seconds(component, region, from -> own[from].cluster());
        double ready = component.inputs().stream()
                .mapToDouble(input -> own[input.from()].end())
                .reduce(task.arrival(), Math::max);
        int gpus = component.needsGpu() ? 1 : 0;
        DoubleStream ends = region.stream()
                .flatMap(field -> booked.get(field).stream())
                .mapToDouble(Run::end)
                .filter(end -> end > ready);
        for (double start :
                DoubleStream.concat(DoubleStream.of(ready), ends).sorted().toArray()) {
            var taken = new LinkedHashMap<Field, Integer>();
            int left = component.processors();
            for (Field field : region) {
                int share = Math.min(left, freeThroughout(field, gpus, start, start + seconds));
                if (share > 0) {
                    taken.put(field, share);
                    left -= share;
                }
            }
            if (left == 0) {
                return new Run(taken, gpus, start, start + seconds);
            }
        }
        throw new IllegalStateException("no room on an idle site");
    }

    private int freeThroughout(Field field, int gpus, double start, double end) {
        List<Run> overlapping = booked.get(field).stream()
                .filter(run -> run.start() < end && run.end() > start)
                .toList();
        int free = field.processors();
        for (Run beginning : overlapping) {
            double time = Math.max(start, beginning.start());
            List<Run> then = overlapping.stream()
                    .filter(run -> run.start() <= time && run.end() > time)
                    .toList();
            if (then.stream().mapToInt(Run::gpus).sum() + gpus > field.totalGpuSlots()) {
                return 0;
            }
            int held =
                    then.stream().mapToInt(run -> run.processors().get(field)).sum();
            free = Math.min(free, field.processors() - held);
        }
        return free;
    }
}
