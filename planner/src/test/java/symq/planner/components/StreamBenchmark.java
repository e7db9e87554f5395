package symq.planner.components;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.job.Job;
import symq.model.site.ComponentRules;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import symq.planner.placement.Room;
import symq.planner.scheduling.Plan;

/** Runs streams of random applications under the real planner, two random placers and HEFT. See bench/components. */
public final class StreamBenchmark {
    private static final int SEEDS = 20;
    private static final int APPLICATIONS = 30;

    enum Placer {
        PLANNER,
        /** Draws a host or cluster that could ever hold the component, and waits for it. */
        RANDOM,
        /** Draws among those that have room now. */
        RANDOM_FREE,
        HEFT
    }

    /** @param penalty how many times longer a component takes outside the class that it prefers most */
    record Scenario(String name, List<FieldSpec> site, double penalty, double meanGapSeconds) {
        double computingSeconds(Component component, List<Field> fields) {
            boolean suited = !component.urgent()
                    || ComponentRules.classOf(fields.getFirst())
                            .equals(Plant.RULES.classesFor(component).getFirst());
            return component.secondsAt(fields.stream()
                            .mapToDouble(ComponentRules::speedOf)
                            .min()
                            .orElseThrow())
                    * (suited ? 1 : penalty);
        }

        /** The true time is worked out here, apart from the planner's cost model. */
        double seconds(Component component, List<Field> fields, IntFunction<String> clusters) {
            double seconds = computingSeconds(component, fields);
            for (Component.Input input : component.inputs()) {
                boolean near = clusters.apply(input.from()).equals(ComponentRules.clusterOf(fields.getFirst()));
                seconds += near ? 0 : Plant.RULES.transferSeconds(input.bytes());
            }
            return Math.ceil(seconds);
        }

        String columns() {
            return "| %s | %s | %s |"
                    .formatted(name, meanGapSeconds == 0 ? "at once" : "spaced", penalty == 1 ? "none" : "twice");
        }
    }

    record Arrival(double seconds, Application application) {}

    /**
     * @param utilisation the share of the site's capacity that went into the components' stated work
     * @param leastSeconds what no placer could beat in total
     */
    record Figures(double totalSeconds, double meanSeconds, double utilisation, double leastSeconds) {}

    private final Scenario scenario;
    private final Placer placer;
    private final Plant plant;
    private final Random dice;
    private final Map<JobId, Predicate<Field>> drawn = new HashMap<>();
    private final Map<JobId, String> clusters = new HashMap<>();
    private final Map<JobId, Double> ends = new LinkedHashMap<>();
    private final Map<Long, Double> lastEnds = new HashMap<>();

    private StreamBenchmark(Scenario scenario, Placer placer, long seed) {
        this.scenario = scenario;
        this.placer = placer;
        plant = new Plant(Plant.RULES, scenario.site());
        dice = new Random(~seed);
    }

    public static void main(String[] arguments) {
        System.out.printf(
                "Simulated: %d streams of %d applications each; the planner's figure over the baseline's%n%n",
                SEEDS, APPLICATIONS);
        var scenarios = new ArrayList<Scenario>();
        for (double penalty : new double[] {1, 2}) {
            for (double gap : new double[] {0, 300}) {
                scenarios.add(new Scenario("mixed", Plant.mixed(), penalty, gap));
                scenarios.add(new Scenario("uneven", uneven(), penalty, gap));
            }
        }
        List<Figures> ours = scenarios.stream()
                .map(scenario -> mean(scenario, Placer.PLANNER, SEEDS))
                .toList();
        System.out.println(
                "| Site | Arrivals | Off-class cost | Baseline | Total time | Time per application | Utilisation |");
        System.out.println("|---|---|---|---|---|---|---|");
        IntStream.range(0, ours.size()).forEach(row -> reportAgainstRandom(scenarios.get(row), ours.get(row)));
        System.out.println(
                "\n| Site | Arrivals | Off-class cost | Total time over HEFT's | Time per application over HEFT's"
                        + " | Total time over the bound |");
        System.out.println("|---|---|---|---|---|---|");
        IntStream.range(0, ours.size()).forEach(row -> reportAgainstHeft(scenarios.get(row), ours.get(row)));
    }

    static Figures run(Scenario scenario, Placer placer, long seed, int applications) {
        var random = new Random(seed);
        var stream = new ArrayList<Arrival>();
        for (double time = 0;
                stream.size() < applications;
                time += Math.rint(random.nextExponential() * scenario.meanGapSeconds())) {
            stream.add(new Arrival(time, application(random)));
        }
        return new StreamBenchmark(scenario, placer, seed).run(stream);
    }

    /** Three to eight components, each fed by one or two earlier ones. */
    static Application application(Random random) {
        var components = new ArrayList<Component>();
        for (int index = 0, size = 3 + random.nextInt(6); index < size; index++) {
            Component.Input[] inputs = index == 0
                    ? new Component.Input[0]
                    : random.ints(1 + random.nextInt(2), 0, index).distinct().boxed().toList().stream()
                            .map(from -> Plant.after(from, random.nextInt(1000)))
                            .toArray(Component.Input[]::new);
            String name = "c" + index;
            int width = 2 << random.nextInt(3);
            int seconds = 30 + random.nextInt(270);
            components.add(
                    switch (random.nextInt(10)) {
                        case 0, 1 -> Plant.component(name, "C", 1, seconds, inputs);
                        case 2, 3, 4 -> Plant.component(name, "C+OpenMP", width, (long) width * seconds, inputs);
                        case 5, 6 -> Plant.component(name, "C+MPI", width, (long) width * seconds, inputs);
                        case 7 -> Plant.component(name, "C+CUDA", 1, seconds, inputs);
                        case 8 -> Plant.component(name, "Cell", 4, 4L * seconds, inputs);
                        default -> Plant.unhurried(Plant.component(name, "C", 1, seconds / 4, inputs));
                    });
        }
        return new Application(components);
    }

    /** Hosts of two ages in each large class. */
    static List<FieldSpec> uneven() {
        return List.of(
                Plant.host("smp1", "smp", 8, 0.5, 0),
                Plant.host("smp2", "smp", 8, 1.5, 0),
                Plant.host("multi1", "multicore", 16, 1, 0),
                Plant.host("multi2", "multicore", 16, 2, 0),
                Plant.host("gpu1", "multicore", 4, 1, 1),
                Plant.host("gpu2", "multicore", 4, 1, 1),
                Plant.host("cell1", "vector", 6, 1, 0),
                Plant.host("pc1", "workstation", 1, 0.5, 0),
                Plant.host("pc2", "workstation", 1, 0.5, 0));
    }

    private static void reportAgainstHeft(Scenario scenario, Figures ours) {
        Figures theirs = mean(scenario, Placer.HEFT, SEEDS);
        System.out.printf(
                Locale.ROOT,
                "%s %.0f%% | %.0f%% | %.0f%% |%n",
                scenario.columns(),
                100 * ours.totalSeconds() / theirs.totalSeconds(),
                100 * ours.meanSeconds() / theirs.meanSeconds(),
                100 * ours.totalSeconds() / ours.leastSeconds());
    }

    private static void reportAgainstRandom(Scenario scenario, Figures ours) {
        for (Placer baseline : List.of(Placer.RANDOM, Placer.RANDOM_FREE)) {
            Figures theirs = mean(scenario, baseline, SEEDS);
            System.out.printf(
                    Locale.ROOT,
                    "%s %s | %.1f%% | %.1f%% | %.0f%% against %.0f%% (%+.0f%%) |%n",
                    scenario.columns(),
                    baseline == Placer.RANDOM ? "random" : "random free",
                    100 * ours.totalSeconds() / theirs.totalSeconds(),
                    100 * ours.meanSeconds() / theirs.meanSeconds(),
                    100 * ours.utilisation(),
                    100 * theirs.utilisation(),
                    100 * (ours.utilisation() / theirs.utilisation() - 1));
        }
    }

    static Figures mean(Scenario scenario, Placer placer, int seeds) {
        List<Figures> runs = IntStream.range(0, seeds)
                .mapToObj(seed -> run(scenario, placer, seed, APPLICATIONS))
                .toList();
        ToDoubleFunction<ToDoubleFunction<Figures>> mean =
                figure -> runs.stream().mapToDouble(figure).sum() / seeds;
        return new Figures(
                mean.applyAsDouble(Figures::totalSeconds),
                mean.applyAsDouble(Figures::meanSeconds),
                mean.applyAsDouble(Figures::utilisation),
                mean.applyAsDouble(Figures::leastSeconds));
    }

    private Figures run(List<Arrival> stream) {
        List<Field> fields = plant.state.machine().fields();
        DoubleSummaryStatistics finishes = placer == Placer.HEFT
                ? Stream.of(Heft.schedule(scenario, fields, stream))
                        .mapToDouble(runs ->
                                Stream.of(runs).mapToDouble(Heft.Run::end).max().orElseThrow())
                        .summaryStatistics()
                : simulate(stream);
        double work = stream.stream()
                .flatMap(arrival -> arrival.application().components().stream())
                .mapToDouble(one -> one.secondsAt(1) * one.processors())
                .sum();
        double capacity = fields.stream()
                .mapToDouble(field -> field.processors() * ComponentRules.speedOf(field))
                .sum();
        double fastest =
                fields.stream().mapToDouble(ComponentRules::speedOf).max().orElseThrow();
        double lastPathsEnd = stream.stream()
                .mapToDouble(arrival -> arrival.seconds()
                        + DoubleStream.of(new CostModel(arrival.application(), Plant.RULES, List.of()).paths())
                                        .max()
                                        .orElseThrow()
                                / fastest)
                .max()
                .orElseThrow();
        return new Figures(
                finishes.getMax(),
                (finishes.getSum()
                                - stream.stream().mapToDouble(Arrival::seconds).sum())
                        / stream.size(),
                work / capacity / finishes.getMax(),
                Math.max(work / capacity, lastPathsEnd));
    }

    /** Of the times at which the applications end. */
    private DoubleSummaryStatistics simulate(List<Arrival> stream) {
        for (int count = 0; count < stream.size(); count++) {
            runUntil(stream.get(count).seconds());
            plant.submit("app" + count, stream.get(count).application());
        }
        runUntil(Double.POSITIVE_INFINITY);
        if (!plant.state.jobs().stream()
                .allMatch(job -> job.progress().unstarted().none())) {
            throw new IllegalStateException("some components never ran");
        }
        return lastEnds.values().stream().mapToDouble(Double::doubleValue).summaryStatistics();
    }

    private void runUntil(double time) {
        while (plant.now() < time) {
            (placer == Placer.PLANNER ? plant.plan() : placeAtRandom()).forEach(this::note);
            double next = ends.values().stream().reduce(time, Math::min);
            if (Double.isInfinite(next)) {
                return;
            }
            plant.pass(next - plant.now());
            for (JobId id :
                    ends.keySet().stream().filter(job -> ends.get(job) <= next).toList()) {
                plant.finish(id, 0);
                lastEnds.put(id.number(), ends.remove(id));
            }
        }
    }

    private void note(Job job) {
        List<Field> fields = plant.fieldsOf(job);
        double seconds = scenario.seconds(
                plant.state.componentOf(job.id()).orElseThrow(),
                fields,
                from -> clusters.get(job.id().array().task(from)));
        clusters.put(job.id(), ComponentRules.clusterOf(fields.getFirst()));
        ends.put(job.id(), plant.now() + seconds);
    }

    /** Keeps the hard rules, takes components in the order of submission, and passes over those that do not fit. */
    private List<Job> placeAtRandom() {
        var started = new ArrayList<Job>();
        Room room = Room.now(plant.state);
        List<Job> ready = plant.state.jobs().stream()
                .filter(job -> job.spec().kind() instanceof Application)
                .flatMap(job -> plant.state.startable(job, Limits.COMPONENTS).stream())
                .toList();
        for (Job job : ready) {
            Predicate<Field> region = placer == Placer.RANDOM
                    ? drawn.computeIfAbsent(job.id(), _ -> draw(job, Room.idle(plant.state)))
                    : draw(job, room);
            room.place(job.spec().resources(), region).ifPresent(slices -> {
                room.take(job.spec().resources(), slices);
                started.add(plant.start(new Plan.Start(job.id(), job.queue(), slices, Plan.Turn.NONE)));
            });
        }
        return started;
    }

    private Predicate<Field> draw(Job job, Room room) {
        Function<Field, String> region =
                plant.state.componentOf(job.id()).orElseThrow().spreads() ? ComponentRules::clusterOf : Field::host;
        List<Predicate<Field>> fitting = plant.state.machine().fields().stream()
                .map(region)
                .distinct()
                .<Predicate<Field>>map(name -> field -> region.apply(field).equals(name))
                .filter(fields -> room.fits(job.spec().resources(), fields))
                .toList();
        return fitting.isEmpty() ? _ -> false : fitting.get(dice.nextInt(fitting.size()));
    }
}
