package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Yard.NAP;
import static symq.planner.scheduling.Yard.PLAIN;
import static symq.planner.scheduling.Yard.SWEEP;
import static symq.planner.scheduling.Yard.URGENT;
import static symq.planner.scheduling.Yard.demand;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.assertj.core.data.Offset;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.Demand;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Outcome;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.Policy;
import symq.model.site.RunLimits;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.placement.Room;
import symq.planner.rules.PreemptionRules;
import symq.planner.rules.Wait;
import symq.planner.rules.WaitReason;

/** Random work that makes way. {@link Yard} checks each event against the promises, so no processor has two running jobs. */
class RandomPreemptionTest {
    private static final List<String> QUEUES = List.of(URGENT, PLAIN, SWEEP, NAP);

    @SafeVarargs
    private static <T> T oneOf(SplittableRandom random, T... all) {
        return all[random.nextInt(all.length)];
    }

    private static Yard yard(SplittableRandom random) {
        return new Yard(
                oneOf(random, Policy.values()),
                Bench.gpuHost("a", 2, random.nextInt(1, 3)),
                Bench.host("b", 4),
                Bench.field("c1", "c", 2, random.nextInt(3) == 0),
                Bench.field("c2", "c", 3, false));
    }

    private static Resources request(SplittableRandom random) {
        int chunks = random.nextInt(4) == 0 ? 2 : 1;
        var chunk = new Chunk(
                chunks,
                Amounts.of(
                        random.nextInt(1, 5),
                        random.nextInt(3) == 0 ? Bench.GB * random.nextInt(1, 4) : 0,
                        random.nextInt(5) == 0 ? 1 : 0),
                Chunk.Needs.NONE,
                1,
                1);
        Resources.Sharing sharing = random.nextInt(8) > 0
                ? Resources.Sharing.SHARED
                : oneOf(random, Resources.Sharing.EXCL, Resources.Sharing.EXCLHOST);
        return Bench.ask(
                        chunk.amounts().gpus() == 0 && random.nextBoolean()
                                ? Resources.Arrangement.SCATTER
                                : Resources.Arrangement.FREE,
                        sharing,
                        chunk)
                .withSiteWide(Amounts.NONE.with(Shared.MATLAB, Math.max(0, random.nextInt(-6, 4))));
    }

    @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
    @Property(seed = "1", tries = 60)
    void nothingIsStoppedInVainAndAllWorkFinishes(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        Yard yard = yard(random);
        if (random.nextBoolean()) {
            yard.queues(
                    Shared.capped(Shared.queue(URGENT, 10), 3, null),
                    Yard.yielding(PLAIN, 0, oneOf(random, Preemption.Manner.values()))
                            .with(it -> it.perUser = new RunLimits(2, Caps.NONE)),
                    Yard.yielding(SWEEP, -10, Preemption.Manner.REQUEUE),
                    Yard.yielding(NAP, -20, Preemption.Manner.SUSPEND));
        }
        while (yard.now < 40 || !yard.state().jobs().isEmpty()) {
            assertThat(yard.now)
                    .as("work is left for good: %s", yard.state().jobs())
                    .isLessThan(3000);
            if (yard.now < 40) {
                submitOne(yard, random);
            }
            Plan plan = yard.plan();
            assertThat(plan.actions()).map(Plan.Action::job).doesNotHaveDuplicates();
            if (!plan.actions().isEmpty() && random.nextInt(4) == 0) {
                assertThat(new PolicyPlanner(yard.bench.policy)
                                .plan(
                                        new State(yard.state().snapshot()),
                                        yard.state().time()))
                        .isEqualTo(plan);
            }
            if (!plan.actions().isEmpty() && random.nextInt(4) == 0) {
                checkReasons(yard, plan);
            }
            // Each host has a manager of its own, and some are slow.
            List<String> awake =
                    Stream.of("a", "b", "c").filter(_ -> random.nextInt(3) > 0).toList();
            plan.actions().stream()
                    .filter(action -> awake.contains(action.host()))
                    .forEach(yard::commit);
            checkMemory(yard.state());
            yard.pass();
        }
        checkEachPreemption(yard);
        covers(yard, 50);
    }

    /** The property fails unless jobs make way in so many runs of a hundred. */
    private static void covers(Yard yard, int percent) {
        Statistics.collect(yard.preempted().isEmpty());
        Statistics.coverage(runs -> runs.check(false).percentage(share -> share >= percent));
    }

    private static void submitOne(Yard yard, SplittableRandom random) {
        long length = random.nextInt(2, 25);
        Resources request = request(random)
                .withWalltime(random.nextInt(5) == 0 ? null : Duration.ofSeconds(length + random.nextInt(10)));
        if (yard.bench.misfit(request).isEmpty()) {
            Demand demand = demand(QUEUES.get(random.nextInt(yard.now < 10 ? 2 : 0, 4)), request)
                    .with(it -> {
                        it.preemptible = random.nextInt(6) == 0;
                        it.rerunnable = it.preemptible || random.nextInt(10) > 0;
                    });
            yard.submit(
                    demand,
                    random.nextInt(1, 4),
                    random.nextInt(5) == 0 ? Shared.array(3, random.nextBoolean() ? null : 2) : JobKind.SINGLE,
                    length);
        }
    }

    /** A single job is said to be starting just when it is. */
    private static void checkReasons(Yard yard, Plan plan) {
        Function<Job, Wait> reasons = new PolicyPlanner(yard.bench.policy)
                .reasons(yard.state(), yard.state().time());
        List<JobId> starting = plan.starts().stream().map(Plan.Start::job).toList();
        for (Job job : yard.state().jobs()) {
            if (job.wantsStart() && job.kind() instanceof JobKind.Single) {
                assertThat(reasons.apply(job).cause() instanceof WaitReason.Starting)
                        .isEqualTo(starting.contains(job.id()));
            }
        }
    }

    private static void checkMemory(State state) {
        state.machine()
                .fields()
                .forEach(field -> assertThat(state.pooledInUse(field).fitsIn(field.pooled()))
                        .isTrue());
    }

    /** Nothing outside the plans gets in the way here, so kept room is always taken up, and once is enough for each start. */
    private static void checkEachPreemption(Yard yard) {
        var rules = new PreemptionRules(yard.state());
        var kept = new HashSet<JobId>();
        for (Event event : yard.log) {
            assertThat(event).isNotInstanceOf(Event.RoomReleased.class);
            if (event instanceof Event.RoomKept(var room)) {
                assertThat(kept.add(room.job())).isTrue();
                long tier = rules.tierOf(yard.job(room.job()));
                assertThat(room.displaced()).allMatch(victim -> rules.mannerOf(yard.job(victim), tier) != null);
            } else if (event instanceof Event.Started started) {
                kept.remove(started.attempt().job());
            }
        }
        assertThat(kept).isEmpty();
        assertThat(yard.finished.values()).allMatch(job -> job.outcome().succeeded() && job.reruns() == 0);
    }

    @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
    @Property(seed = "2", tries = 150)
    void theVictimsAreTheBestOfAllSets(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        Yard yard = yard(random);
        for (int i = 0; i < 16 && yard.state().jobsUnderWay().size() < 9; i++) {
            JobId id = yard.submit(
                    random.nextInt(6) == 0 ? PLAIN : random.nextInt(3) == 0 ? NAP : SWEEP, request(random), 10_000);
            List<Plan.Start> starts = yard.plan().starts();
            starts.forEach(yard::commit);
            if (starts.isEmpty()) {
                yard.ask(new Request.Delete(List.of(id), false));
            }
            yard.leap(Duration.ofSeconds(random.nextInt(1, 100)));
        }
        Resources request = request(random);
        yard.submit(URGENT, request, 5);
        State state = yard.state();
        List<Job> lower = state.jobsUnderWay().stream()
                .filter(job -> !job.queue().equals(PLAIN))
                .toList();
        List<Job> best = IntStream.range(0, 1 << lower.size())
                .mapToObj(set -> IntStream.range(0, lower.size())
                        .filter(i -> (set >> i & 1) == 1)
                        .mapToObj(lower::get)
                        .toList())
                .sorted(Comparator.comparingInt((List<Job> set) -> set.size())
                        .thenComparingDouble(set -> loss(state, set)))
                .filter(set -> fitsWithout(state, set, request))
                .findFirst()
                .orElse(List.of());

        yard.settle();

        List<Job> chosen =
                yard.preempted().stream().map(id -> state.job(id).orElseThrow()).toList();
        covers(yard, 30);
        assertThat(chosen).hasSameSizeAs(best);
        assertThat(loss(state, chosen)).isCloseTo(loss(state, best), Offset.offset(1e-6));
    }

    private static double loss(State state, List<Job> stopped) {
        return stopped.stream()
                .filter(job -> job.queue().equals(SWEEP))
                .flatMap(job -> Tenant.of(job, job.attempt()).stream())
                .mapToDouble(tenant -> state.machine().dominantShare(tenant.amounts(), tenant.gpus())
                        * tenant.job().attempt().heldFor(state.time()).toSeconds())
                .sum();
    }

    private static boolean fitsWithout(State state, List<Job> gone, Resources request) {
        State then = Replay.replay(
                state,
                gone.stream()
                        .<Event>map(job -> job.queue().equals(SWEEP)
                                ? new Event.Finished(job.id(), Outcome.notRun(new Cause.Deleted("test")))
                                : new Event.Preempted(
                                        job.attempt().id(),
                                        new MadeWayFor.Mode("test"),
                                        Preemption.Manner.SUSPEND,
                                        Duration.ZERO))
                        .toList());
        return Room.now(then).fits(request, _ -> true)
                && request.siteWide()
                        .plus(then.siteWideInUse())
                        .fitsIn(then.site().catalog().siteWide());
    }
}
