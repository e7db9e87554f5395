package symq.planner.components;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.components.Plant.after;
import static symq.planner.components.Plant.component;
import static symq.planner.components.Plant.host;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.JobId;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.job.Job;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.request.Alteration;
import symq.model.request.Answer;
import symq.model.request.Attribute;
import symq.model.request.Change;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.ComponentRules;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import symq.planner.rules.WaitReason;
import symq.planner.scheduling.PolicyPlanner;

/** Applications under the real admission and planner. */
class ComponentsTest {
    private Plant plant = new Plant(Plant.RULES, Plant.mixed());

    private List<String> plan() {
        return plant.plan().stream()
                .map(job -> job.spec().name() + "@"
                        + plant.fieldsOf(job).stream().map(Field::name).collect(Collectors.joining("+")))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "C+OpenMP, 4, true, multicore smp",
        "Cell, 4, true, vector smp",
        "C+MPI, 4, true, smp",
        "c+mpi+openmp, 4, true, multicore smp",
        "PowerPC, 1, true, vector smp",
        "C, 1, true, multicore smp",
        "Cell, 1, true, multicore smp",
        "C, 1, false, workstation multicore smp",
        "C+MPI, 4, false, workstation smp",
        "Cell, 4, false, vector smp",
        "C+CUDA, 1, false, multicore smp"
    })
    void theUsualTableGivesEachKindItsClasses(String paradigm, int processors, boolean urgent, String classes) {
        Component component = component("c", paradigm, processors, 1);

        assertThat(ComponentRules.USUAL.classesFor(urgent ? component : Plant.unhurried(component)))
                .containsExactly(classes.split(" ", -1));
    }

    @Test
    void eachComponentStartsOnceItsInputsHaveSucceeded() {
        JobId id = plant.submit("median", Plant.median());

        assertThat(plan()).containsExactly("read@multi1");
        assertThat(plan()).isEmpty();
        plant.finish(id.task(0), 0);
        assertThat(plan()).containsExactly("filter@multi1");
        plant.finish(id.task(1), 0);
        assertThat(plan()).containsExactlyInAnyOrder("edges@gpu1", "stats@smp3");
        plant.finish(id.task(2), 0);
        assertThat(plan()).containsExactly("preview@pc1");
    }

    @Test
    void aBusyClassGivesWayToSmpAndThenToAny() {
        plant.submit(IntStream.range(0, 10)
                .mapToObj(n -> component("c" + n, "C+OpenMP", 4, 100))
                .toArray(Component[]::new));

        assertThat(plant.plan())
                .extracting(job -> ComponentRules.classOf(plant.fieldsOf(job).getFirst()))
                .containsExactly(
                        "multicore",
                        "multicore",
                        "multicore",
                        "multicore",
                        "multicore",
                        "multicore",
                        "smp",
                        "smp",
                        "vector");
    }

    @Test
    void aSitesTableReplacesTheUsualOne() {
        var row = new ComponentRules.Preference(List.of(), List.of("OpenMP"), List.of(), null, List.of("vector"));
        plant = new Plant(new ComponentRules(null, List.of(row)), Plant.mixed());
        plant.submit(component("c", "C+OpenMP", 4, 100));

        assertThat(plan()).containsExactly("c@cell1");
    }

    @Test
    void aCoarseComponentWaitsRatherThanSpanClusters() {
        plant = new Plant(
                Plant.RULES,
                List.of(host("a", "smp", 2, 1, 0), host("b", "smp", 2, 1, 0), host("m", "multicore", 2, 1, 0)));
        JobId id = plant.submit(component("one", "C+MPI", 3, 100), component("two", "C+MPI", 3, 100));

        assertThat(plan()).containsExactly("one@a+b");
        assertThat(new PolicyPlanner(null)
                        .explain(plant.state, plant.state.time())
                        .of(plant.state.jobOrTask(id.task(1)).orElseThrow())
                        .why()
                        .cause())
                .isEqualTo(new WaitReason.NoClusterFree());
    }

    @ParameterizedTest
    @CsvSource({"C+MPI, 25, NoCluster", "C+OpenMP, 17, ChunkTooLarge", "MPI+CUDA, 3, TotalTooLarge"})
    void aComponentThatCouldNeverRunIsRefusedByItsIndex(String paradigm, int processors, String misfit) {
        Refusal refusal = plant.offer(
                        "app",
                        new Application(List.of(component("a", "C", 1, 1), component("b", paradigm, processors, 1))))
                .refusals()
                .getFirst();

        var blamed = (Reason.OfComponent) refusal.reason();
        assertThat(blamed.index()).isEqualTo(1);
        assertThat(blamed.name()).isEqualTo("b");
        assertThat(((Reason.DoesNotFit) blamed.reason()).misfit().getClass().getSimpleName())
                .isEqualTo(misfit);
    }

    @Test
    void aHandMadeRequestCannotHoldACycle() {
        Answer answer = plant.offer(
                "app",
                new Application(
                        List.of(component("a", "C", 1, 1, after(1, 0)), component("b", "C", 1, 1, after(0, 0)))));

        assertThat(answer.refusals())
                .extracting(Refusal::reason)
                .containsExactly(new Reason.OutOfRange(Attribute.APPLICATION));
    }

    @Test
    void aFailureDropsWhatDependsOnItAndNothingElse() {
        JobId id = plant.submit(
                component("bad", "C", 1, 1),
                component("good", "C", 1, 1),
                component("both", "C", 1, 1, after(0, 0), after(1, 0)),
                component("last", "C", 1, 1, after(2, 0)),
                component("aside", "C", 1, 1, after(1, 0)));
        plan();

        plant.finish(id.task(0), 3);
        plant.finish(id.task(1), 0);

        assertThat(plant.plan()).extracting(Job::id).containsExactly(id.task(4));
        assertThat(plant.state.job(id).orElseThrow().droppedTask(3).outcome().causes())
                .containsExactly(new Cause.InputFailed("bad", new Ending.Exited(3)));
    }

    @Test
    void bulkyDataKeepsAComponentInItsCluster() {
        var anyClass = new ComponentRules(100 * Plant.MB, List.of());
        for (int megabytes : List.of(100, 100_000)) {
            plant = new Plant(anyClass, List.of(host("gpu", "smp", 1, 1, 1), host("fast", "multicore", 1, 2, 0)));
            JobId id =
                    plant.submit(component("make", "CUDA", 1, 10), component("use", "C", 1, 100, after(0, megabytes)));
            plan();
            plant.finish(id.task(0), 0);

            assertThat(plan()).containsExactly(megabytes == 100 ? "use@fast" : "use@gpu");
        }
    }

    @Test
    void earlierRunsCorrectTheStatedWork() {
        plant = new Plant(Plant.RULES, List.of(host("fast", "smp", 1, 2, 0), host("slow", "smp", 1, 1, 0)));
        Component[] both = {component("modest", "C", 1, 10), component("boastful", "C", 1, 1000)};
        JobId first = plant.submit(both);
        assertThat(plan()).containsExactlyInAnyOrder("modest@slow", "boastful@fast");
        plant.pass(5);
        plant.finish(first.task(1), 0);
        plant.pass(995);
        plant.finish(first.task(0), 0);

        plant.submit(both);

        assertThat(plan()).containsExactlyInAnyOrder("modest@fast", "boastful@slow");
    }

    @Test
    void randomApplicationsKeepTheHardRulesAndAllRunOnce() {
        for (int seed = 0; seed < 30; seed++) {
            var random = new Random(seed);
            plant = new Plant(Plant.RULES, Plant.mixed());
            int components = 0;
            for (int count = 0; count < 8; count++) {
                Application application = StreamBenchmark.application(random);
                components += application.components().size();
                plant.submit("app" + count, application);
            }
            var running = new ArrayList<JobId>();
            var done = new HashSet<JobId>();
            do {
                for (Job job : plant.plan()) {
                    Component component = plant.state.componentOf(job.id()).orElseThrow();
                    List<Slice> slices = job.attempt().slices();
                    assertThat(component.inputs())
                            .allMatch(input -> done.contains(job.id().array().task(input.from())));
                    assertThat(plant.fieldsOf(job).stream()
                                    .map(component.spreads() ? ComponentRules::clusterOf : Field::host)
                                    .distinct())
                            .hasSize(1);
                    assertThat(slices.stream().flatMap(slice -> slice.processors().stream()))
                            .hasSize(component.processors());
                    assertThat(slices.getFirst().gpus()).hasSize(component.needsGpu() ? 1 : 0);
                    running.add(job.id());
                }
                plant.pass(random.nextInt(100));
                assertThat(running).as("seed %d", seed).isNotEmpty();
                JobId ended = running.remove(random.nextInt(running.size()));
                plant.finish(ended, 0);
                assertThat(done.add(ended)).isTrue();
            } while (done.size() < components);
            assertThat(plant.plan()).isEmpty();
        }
    }

    @Test
    void aStreamEndsSoonerThanUnderRandomPlacement() {
        var scenario = new StreamBenchmark.Scenario("mixed", Plant.mixed(), 1, 0);
        ToDoubleFunction<StreamBenchmark.Placer> total = placer -> IntStream.range(0, 5)
                .mapToDouble(
                        seed -> StreamBenchmark.run(scenario, placer, seed, 15).totalSeconds())
                .sum();

        assertThat(total.applyAsDouble(StreamBenchmark.Placer.PLANNER))
                .isLessThan(0.85 * total.applyAsDouble(StreamBenchmark.Placer.RANDOM));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mixed", "uneven"})
    void aStreamEndsSoonerThanUnderAPlacerThatTakesAnyFreeRoom(String site) {
        var scenario = new StreamBenchmark.Scenario(
                site, site.equals("mixed") ? Plant.mixed() : StreamBenchmark.uneven(), 1, 0);
        StreamBenchmark.Figures ours = StreamBenchmark.mean(scenario, StreamBenchmark.Placer.PLANNER, 5);
        StreamBenchmark.Figures theirs = StreamBenchmark.mean(scenario, StreamBenchmark.Placer.RANDOM_FREE, 5);

        assertThat(ours.totalSeconds()).isBetween(ours.leastSeconds(), 0.9 * theirs.totalSeconds());
        assertThat(ours.meanSeconds()).isLessThan(theirs.meanSeconds());
        assertThat(StreamBenchmark.mean(scenario, StreamBenchmark.Placer.HEFT, 5)
                        .totalSeconds())
                .isBetween(ours.leastSeconds(), theirs.totalSeconds());
    }

    @Test
    void theLongestPathGoesFirstThoughItWasWrittenLast() {
        plant = new Plant(Plant.RULES, List.of(host("h", "smp", 1, 1, 0)));
        plant.submit(
                component("alone", "C", 1, 50),
                component("head", "C", 1, 10),
                component("tail", "C", 1, 100, after(1, 0)));

        assertThat(plan()).containsExactly("head@h");
    }

    @Test
    void aSmallApplicationPassesALargeOneUnlessThatWouldThenEndLast() {
        for (int seconds : List.of(100, 10_000)) {
            plant = new Plant(Plant.RULES, List.of(host("h", "smp", 2, 1, 0)));
            plant.submit(component("large", "C", 1, seconds));
            IntStream.range(0, 20).forEach(_ -> plant.submit(component("small", "C", 1, 50)));

            assertThat(plan()).containsExactly(seconds == 100 ? "small@h" : "large@h", "small@h");
        }
    }

    @Test
    void anApplicationsOwnPriorityStillComesFirst() {
        plant = new Plant(Plant.RULES, List.of(host("h", "smp", 1, 1, 0)));
        plant.submit(component("small", "C", 1, 50));
        JobId large = plant.submit(component("large", "C", 1, 100));
        plant.ask(new Request.Alter(List.of(large), new Alteration(List.of(new Change.Priority(1)))));

        assertThat(plan()).containsExactly("large@h");
    }

    @Test
    void componentsKeepToTheJobsFeaturesHostsAndResources() {
        FieldSpec slow = host("slow", "smp", 4, 1, 0).with(field -> {
            field.features = List.of("ib");
            field.resources = Amounts.NONE.with("dongle", 1);
        });
        BiFunction<String, Consumer<FieldSpec.Builder>, FieldSpec> fast = (name, change) -> slow.with(field -> {
                    field.name = name;
                    field.host = name;
                    field.traits = new FieldSpec.Traits("smp", null, 4.0, null);
                })
                .with(change);
        plant = new Plant(
                Plant.RULES,
                List.of(
                        fast.apply("plain", field -> field.features = List.of()),
                        fast.apply("bare", field -> field.resources = Amounts.NONE),
                        fast.apply("barred", _ -> {}),
                        slow));
        Resources each = Resources.DEFAULT
                .withChunks(
                        List.of(Chunk.of(1, 1).withAmounts(Amounts.of(1, 0, 0).with("dongle", 1))))
                .confinedTo(Confinement.ANYWHERE
                        .withFeatures(new Features.Has("ib"))
                        .withExcludedHosts(List.of("barred")));

        plant.offer("app", new Application(List.of(component("a", "C", 1, 10), component("b", "C", 1, 10))), each);

        assertThat(plan()).singleElement().asString().endsWith("@slow");
    }
}
