package symq.planner.scheduling;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.job.Preemption;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.FieldSpec;
import symq.model.site.JobLimits;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;

/** One plan, on 1,000 hosts of 16 processors with 16,000 jobs running and 100,000 waiting. Run by {@code bench/planning}. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 3, time = 2)
@Fork(1)
public class PlanningBenchmark {
    private static final int HOSTS = 1000;
    private static final int USERS = 100;

    private symq.model.state.State afterSubmit;
    private symq.model.state.State afterExit;
    private symq.model.state.State allPreemptible;
    private symq.model.state.State oneUrgent;
    private symq.model.state.State oneWideUrgent;
    private symq.model.state.State manyUrgent;
    private symq.model.state.State manyGraces;
    private symq.model.state.State byDay;

    @Setup
    public void fill() {
        var bench = new Bench(
                IntStream.range(0, HOSTS).mapToObj(i -> Bench.host("h" + i, 16)).toArray(FieldSpec[]::new));
        bench.state = bench.state.entering(new Position(1, 1), Bench.NOW);
        var random = new SplittableRandom(1);
        for (int slot = 0; slot < 16 * HOSTS; slot++) {
            String host = "h" + slot / 16;
            var slice = new Slice(0, host, host, List.of(slot % 16), Amounts.NONE, List.of(), false);
            bench.apply(new Event.Started(new AttemptId(submit(bench, random, 1), 1), List.of(slice), host));
        }
        for (int job = 0; job < 100_000; job++) {
            submit(bench, random, 1 << random.nextInt(5));
        }
        afterSubmit = bench.state;
        bench.apply(new Event.Finished(JobId.of(1), new Outcome(new Ending.Exited(0), Usage.NONE, List.of())));
        afterExit = bench.state;

        bench.state = afterSubmit;
        bench.changeSite(site -> site.queues = List.of(
                QueueSpec.BUILT_IN.with(it -> it.givingWay = new QueueSpec.GivingWay(Preemption.Manner.REQUEUE, null)),
                QueueSpec.unlimited("urgent").with(it -> it.priority = 1)));
        allPreemptible = bench.state;
        oneUrgent = withUrgent(bench, 1, _ -> Chunk.of(1, 8));
        oneWideUrgent = withUrgent(bench, 1, _ -> Chunk.of(64, 12));
        manyUrgent = withUrgent(bench, 1000, job -> Chunk.of(1, 1 + job % 16));
        while (bench.state.keptRooms().size() < 200) {
            bench.plan()
                    .actions()
                    .forEach(action -> action.events(bench.state, "h0").forEach(bench::apply));
        }
        manyGraces = bench.state;
        bench.state = allPreemptible;
        bench.changeSite(site -> site.modes = List.of(new symq.model.site.Mode(
                "default",
                null,
                0,
                List.of(),
                false,
                false,
                new JobLimits(Caps.NONE, Duration.ofHours(4)),
                RunLimits.NONE,
                true)));
        byDay = bench.state;
    }

    private symq.model.state.State withUrgent(Bench bench, int jobs, IntFunction<Chunk> chunk) {
        bench.state = allPreemptible;
        for (int job = 0; job < jobs; job++) {
            bench.submit(Bench.ask(chunk.apply(job)).withWalltime(Duration.ofHours(1)), "urgent", job % USERS, 0, null);
        }
        if (bench.plan().actions().stream().noneMatch(Plan.MakeRoom.class::isInstance)) {
            throw new IllegalStateException("nothing makes way, so there is nothing to time");
        }
        return bench.state;
    }

    private static JobId submit(Bench bench, SplittableRandom random, int processors) {
        List<Chunk> chunks = List.of(Chunk.of(1, processors));
        Resources request = Bench.ask().withChunks(chunks).withWalltime(Duration.ofHours(1L << random.nextInt(3)));
        return bench.submit(request, "workq", random.nextInt(USERS), 0, null);
    }

    @Benchmark
    public Plan afterOneSubmit() {
        return new PolicyPlanner().plan(afterSubmit, Bench.NOW);
    }

    @Benchmark
    public Plan afterOneExit() {
        return new PolicyPlanner().plan(afterExit, Bench.NOW);
    }

    /** Nobody waits who could push them aside. */
    @Benchmark
    public Plan whenAllCanGiveWay() {
        return new PolicyPlanner().plan(allPreemptible, Bench.NOW);
    }

    /** Eight make way. */
    @Benchmark
    public Plan forOneUrgentJob() {
        return new PolicyPlanner().plan(oneUrgent, Bench.NOW);
    }

    /** 768 make way, on 64 hosts. */
    @Benchmark
    public Plan forOneWideUrgentJob() {
        return new PolicyPlanner().plan(oneWideUrgent, Bench.NOW);
    }

    /** A thousand wait, of 400 kinds; the plan does as much as it allows itself. */
    @Benchmark
    public Plan forManyUrgentJobs() {
        return new PolicyPlanner().plan(manyUrgent, Bench.NOW);
    }

    /** The same, with room kept for 200 of them already. */
    @Benchmark
    public Plan whileManyMakeWay() {
        return new PolicyPlanner().plan(manyGraces, Bench.NOW);
    }

    /** It admits every job, but each has to be asked. */
    @Benchmark
    public Plan inAModeThatVacates() {
        return new PolicyPlanner().plan(byDay, Bench.NOW);
    }
}
