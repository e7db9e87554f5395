package symq.planner.components;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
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

/** Runs streams of random applications under the real planner and under two random placers. See bench/components. */
public final class StreamBenchmark {
    private static final int SEEDS = 20;
    private static final int APPLICATIONS = 30;

    enum Placer {
        PLANNER,
        /** Draws a host or cluster that could ever hold the component, and waits for it. */
        RANDOM,
        /** Draws among those that have room now. */
        RANDOM_FREE
    }

    /** @param penalty how many times longer a component takes outside the class that it prefers most */
    record Scenario(String name, List<FieldSpec> site, double penalty, double meanGapSeconds) {}

    /** @param utilisation the share of the site's capacity that went into the components' stated work */
    record Figures(double totalSeconds, double meanSeconds, double utilisation) {}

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
        System.out.println(
                "| site | arrivals | off-class cost | baseline | total time | time per application | utilisation |");
        System.out.println("|---|---|---|---|---|---|---|");
        for (double penalty : new double[] {1, 2}) {
            for (double gap : new double[] {0, 300}) {
                report(new Scenario("mixed", Plant.mixed(), penalty, gap));
                report(new Scenario("uneven", uneven(), penalty, gap));
            }
        }
    }

    static Figures run(Scenario scenario, Placer placer, long seed, int applications) {
        return new StreamBenchmark(scenario, placer, seed).run(new Random(seed), applications);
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
    private static List<FieldSpec> uneven() {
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

    private static void report(Scenario scenario) {
        Figures ours = mean(scenario, Placer.PLANNER);
        for (Placer baseline : List.of(Placer.RANDOM, Placer.RANDOM_FREE)) {
            Figures theirs = mean(scenario, baseline);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %s | %s | %.0f%% | %.0f%% | %.0f%% against %.0f%% (%+.0f%%) |%n",
                    scenario.name(),
                    scenario.meanGapSeconds() == 0 ? "at once" : "spaced",
                    scenario.penalty() == 1 ? "none" : "twice",
                    baseline == Placer.RANDOM ? "random" : "random free",
                    100 * ours.totalSeconds() / theirs.totalSeconds(),
                    100 * ours.meanSeconds() / theirs.meanSeconds(),
                    100 * ours.utilisation(),
                    100 * theirs.utilisation(),
                    100 * (ours.utilisation() / theirs.utilisation() - 1));
        }
    }

    private static Figures mean(Scenario scenario, Placer placer) {
        List<Figures> runs = IntStream.range(0, SEEDS)
                .mapToObj(seed -> run(scenario, placer, seed, APPLICATIONS))
                .toList();
        return new Figures(
                runs.stream().mapToDouble(Figures::totalSeconds).sum() / SEEDS,
                runs.stream().mapToDouble(Figures::meanSeconds).sum() / SEEDS,
                runs.stream().mapToDouble(Figures::utilisation).sum() / SEEDS);
    }

    private Figures run(Random workload, int applications) {
        double work = 0;
        double arrivals = 0;
        double arrival = 0;
        for (int count = 0; count < applications; count++) {
            Application application = application(workload);
            runUntil(arrival);
            plant.submit("app" + count, application);
            arrivals += arrival;
            work += application.components().stream()
                    .mapToDouble(one -> one.secondsAt(1) * one.processors())
                    .sum();
            arrival += Math.rint(workload.nextExponential() * scenario.meanGapSeconds());
        }
        runUntil(Double.POSITIVE_INFINITY);
        if (!plant.state.jobs().stream()
                .allMatch(job -> job.progress().unstarted().none())) {
            throw new IllegalStateException("some components never ran");
        }
        double capacity = plant.state.machine().fields().stream()
                .mapToDouble(field -> field.processors() * ComponentRules.speedOf(field))
                .sum();
        double allEnds =
                lastEnds.values().stream().mapToDouble(Double::doubleValue).sum();
        return new Figures(plant.now(), (allEnds - arrivals) / applications, work / capacity / plant.now());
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

    /** The true time is worked out here, apart from the planner's cost model. */
    private void note(Job job) {
        Component component = plant.state.componentOf(job.id()).orElseThrow();
        List<Field> fields = plant.fieldsOf(job);
        String cluster = ComponentRules.clusterOf(fields.getFirst());
        boolean suited = !component.urgent()
                || ComponentRules.classOf(fields.getFirst())
                        .equals(Plant.RULES.classesFor(component).getFirst());
        double seconds = component.secondsAt(fields.stream()
                        .mapToDouble(ComponentRules::speedOf)
                        .min()
                        .orElseThrow())
                * (suited ? 1 : scenario.penalty());
        for (Component.Input input : component.inputs()) {
            boolean near = clusters.get(job.id().array().task(input.from())).equals(cluster);
            seconds += near ? 0 : Plant.RULES.transferSeconds(input.bytes());
        }
        clusters.put(job.id(), cluster);
        ends.put(job.id(), plant.now() + Math.ceil(seconds));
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
