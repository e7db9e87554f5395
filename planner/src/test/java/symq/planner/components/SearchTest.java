package symq.planner.components;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static symq.planner.components.Plant.after;
import static symq.planner.components.Plant.component;
import static symq.planner.components.Plant.host;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import symq.model.Limits;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.site.FieldSpec;

class SearchTest {
    private static final List<String> CLASSES = List.of("smp", "multicore", "vector");

    private static Forecast forecast(Application application, List<FieldSpec> site) {
        return Forecast.of(
                        application,
                        new Plant(Plant.RULES, site).state.machine().fields(),
                        Plant.RULES)
                .orElseThrow();
    }

    @Test
    void theMedianFilterTakesItsLongestPath() {
        Forecast forecast = forecast(Plant.median(), Plant.mixed());

        assertThat(forecast.components())
                .extracting(
                        placed -> placed.fields().getFirst().name(), Forecast.Placed::start, Forecast.Placed::seconds)
                .containsExactly(
                        tuple("multi1", 0.0, 20.0),
                        tuple("multi1", 20.0, 300.0),
                        tuple("gpu1", 320.0, 120.0),
                        tuple("smp3", 320.0, 125.0),
                        tuple("pc1", 440.0, 61.0));
        assertThat(forecast.seconds()).isEqualTo(501);
        assertThat(forecast.exhaustive()).isTrue();
    }

    @Test
    void aShortComponentLeavesTheFastHostToALongOne() {
        Forecast forecast = forecast(
                new Application(List.of(component("short", "C", 1, 10), component("long", "C", 1, 1000))),
                List.of(host("fast", "smp", 1, 2, 0), host("slow", "smp", 1, 1, 0)));

        assertThat(forecast.seconds()).isEqualTo(500);
    }

    @Test
    void theLargestApplicationIsPlacedWholeThoughTheSearchIsCutShort() {
        var random = new Random(1);
        Application wide = new Application(IntStream.range(0, Limits.COMPONENTS)
                .mapToObj(index -> component("c" + index, "C", 1, 1 + random.nextInt(100)))
                .toList());

        Forecast forecast = forecast(
                wide,
                IntStream.range(0, 20)
                        .mapToObj(n -> host("h" + n, "smp", 2, 1 + n / 10.0, 0))
                        .toList());

        assertThat(forecast.components()).hasSize(Limits.COMPONENTS);
        assertThat(forecast.exhaustive()).isFalse();
    }

    @Test
    void pruningNeverLosesTheBestPlacement() {
        for (int seed = 0; seed < 1500; seed++) {
            var random = new Random(seed);
            var site = new ArrayList<>(List.of(host("h", "smp", 2, 1, 1)));
            for (int n = random.nextInt(3); n >= 0; n--) {
                site.add(host(
                        "h" + n,
                        CLASSES.get(random.nextInt(3)),
                        1 + random.nextInt(2),
                        1 << random.nextInt(2),
                        random.nextInt(2)));
            }
            var components = new ArrayList<Component>();
            for (int index = 0, size = 2 + random.nextInt(5); index < size; index++) {
                components.add(component(
                        "c" + index,
                        List.of("C", "C+OpenMP", "C+CUDA", "Cell").get(random.nextInt(4)),
                        1 + random.nextInt(2),
                        4L * (1 + random.nextInt(50)),
                        IntStream.range(0, index)
                                .filter(_ -> random.nextInt(4) == 0)
                                .mapToObj(from -> after(from, 100L * random.nextInt(30)))
                                .toArray(Component.Input[]::new)));
            }

            Forecast forecast = forecast(new Application(components), site);

            assertThat(forecast.exhaustive()).isTrue();
            assertThat(forecast.seconds()).as("seed %d", seed).isEqualTo(new BruteForce(components, site).best());
        }
    }

    /** Tries every host for every component, with no pruning and none of the search's code. */
    private record BruteForce(List<Component> components, List<FieldSpec> site, Map<Integer, Run> runs) {
        record Run(Component component, FieldSpec host, double end) {}

        BruteForce(List<Component> components, List<FieldSpec> site) {
            this(components, site, new HashMap<>());
        }

        double best() {
            if (runs.size() == components.size()) {
                return runs.values().stream().mapToDouble(Run::end).max().orElseThrow();
            }
            int next = IntStream.range(0, components.size())
                    .filter(index -> !runs.containsKey(index))
                    .boxed()
                    .min(Comparator.comparingDouble(this::readyAt).thenComparingDouble(index -> -pathFrom(index)))
                    .orElseThrow();
            Component component = components.get(next);
            double ready = readyAt(next);
            double start = Stream.concat(
                            Stream.of(ready), runs.values().stream().map(Run::end))
                    .filter(time -> time >= ready && !hosts(component, time).isEmpty())
                    .min(Double::compare)
                    .orElseThrow();
            double best = Double.POSITIVE_INFINITY;
            for (FieldSpec host : hosts(component, start)) {
                double seconds = component.work().toSeconds() / host.traits().speed() / component.processors();
                for (Component.Input input : component.inputs()) {
                    boolean near = classOf(runs.get(input.from()).host()).equals(classOf(host));
                    seconds += near ? 0 : input.bytes() / (100.0 * Plant.MB);
                }
                runs.put(next, new Run(component, host, start + seconds));
                best = Math.min(best, best());
                runs.remove(next);
            }
            return best;
        }

        private double pathFrom(int index) {
            return components.get(index).secondsAt(1)
                    + IntStream.range(index + 1, components.size())
                            .filter(later ->
                                    components.get(later).inputs().stream().anyMatch(input -> input.from() == index))
                            .mapToDouble(this::pathFrom)
                            .reduce(0, Math::max);
        }

        private double readyAt(int index) {
            return components.get(index).inputs().stream()
                    .mapToDouble(input -> runs.containsKey(input.from())
                            ? runs.get(input.from()).end()
                            : Double.POSITIVE_INFINITY)
                    .reduce(0, Math::max);
        }

        private List<FieldSpec> hosts(Component component, double time) {
            List<FieldSpec> free =
                    site.stream().filter(host -> hasRoom(host, component, time)).toList();
            return Plant.RULES.classesFor(component).stream()
                    .map(wanted -> free.stream()
                            .filter(host -> classOf(host).equals(wanted))
                            .toList())
                    .filter(hosts -> !hosts.isEmpty())
                    .findFirst()
                    .orElse(free);
        }

        private boolean hasRoom(FieldSpec host, Component component, double time) {
            List<Component> there = Stream.concat(
                            Stream.of(component),
                            runs.values().stream()
                                    .filter(run -> run.host().equals(host) && run.end() > time)
                                    .map(Run::component))
                    .toList();
            return there.stream().mapToInt(Component::processors).sum()
                            <= host.stated().processors()
                    && there.stream().filter(Component::needsGpu).count()
                            <= host.stated().gpus();
        }

        private static String classOf(FieldSpec host) {
            return host.traits().machineClass();
        }
    }
}
