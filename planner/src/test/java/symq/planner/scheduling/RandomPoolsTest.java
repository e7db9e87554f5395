package symq.planner.scheduling;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Shared.ANSYS;
import static symq.planner.scheduling.Shared.MATLAB;
import static symq.planner.scheduling.Shared.array;
import static symq.planner.scheduling.Shared.ask;
import static symq.planner.scheduling.Shared.capped;
import static symq.planner.scheduling.Shared.declare;
import static symq.planner.scheduling.Shared.queue;
import static symq.planner.scheduling.Shared.reserve;
import static symq.planner.scheduling.Shared.shop;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import symq.model.JobId;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Resources;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.state.State;
import symq.planner.rules.WaitReason;

/** Licences, caps and lists of queues under random work. {@link Shop} checks each start against the promises. */
class RandomPoolsTest {
    private static final List<String> QUEUES = List.of("x", "y", "z");

    @Property(seed = "1", tries = 40)
    void managersThatEachCommitSomeStartsPassNoCountAndRunEveryJobOnce(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        var shop = new Shop(policy(random), Bench.host("a", 6), Bench.host("b", 4));
        QueueSpec[] queues = QUEUES.stream()
                .map(name -> capped(
                                random.nextBoolean()
                                        ? queue(name, random.nextInt(2))
                                        : queue(name, random.nextInt(2), random.nextBoolean() ? "a" : "b"),
                                random.nextBoolean() ? null : random.nextInt(1, 4),
                                random.nextBoolean() ? null : random.nextInt(4, 8))
                        .with(it -> it.perUser =
                                new RunLimits(null, random.nextBoolean() ? Caps.NONE : new Caps(Map.of(MATLAB, 4L)))))
                .toArray(QueueSpec[]::new);
        declare(shop, 4, queues);
        Reservation reservation = reserve(shop, 10, 25, random.nextInt(1, 4));
        var asked = new HashMap<JobId, List<String>>();
        while (shop.now < 30 || shop.bench.state.anyWantsStart()) {
            assertThat(shop.now).as("the last jobs never start").isLessThan(3000);
            if (shop.now < 30) {
                submitOne(shop, random, asked);
            }
            if (shop.now == 10) {
                long all = reservation.siteWide().get(MATLAB);
                JobId inside = shop.submit(1, reservation.id(), ask(1, all, 5), 5);
                asked.put(inside, List.of(reservation.id()));
                assertThat(shop.bench.state.siteWideInUse().get(MATLAB)).isLessThanOrEqualTo(4 - all);
                shop.plan();
                shop.bench
                        .state
                        .job(inside)
                        .filter(Job::wantsStart)
                        .ifPresent(late -> shop.bench.apply(new Event.HoldsChanged(inside, List.of(Hold.USER), "u1")));
            }
            List<Plan.Start> starts = shop.planned();
            assertThat(starts).map(Plan.Start::job).doesNotHaveDuplicates();
            if (shop.now % 7 == 0) {
                assertThat(new PolicyPlanner(shop.bench.policy)
                                .plan(new State(shop.bench.state.snapshot()), shop.bench.state.time())
                                .starts())
                        .isEqualTo(starts);
                checkReasons(shop, starts);
            }
            starts.stream().filter(_ -> random.nextInt(3) > 0).forEach(shop::commit);
            checkCounts(shop.bench.state, asked);
            shop.pass();
        }
    }

    private static void submitOne(Shop shop, SplittableRandom random, Map<JobId, List<String>> asked) {
        var queues = new ArrayList<>(QUEUES);
        Collections.shuffle(queues, random);
        long walltime = random.nextInt(2, 12);
        Resources request = ask(random.nextInt(1, 5), 0, random.nextInt(6) == 0 ? 0 : walltime)
                .withSiteWide(Amounts.NONE
                        .with(MATLAB, Math.max(0, random.nextInt(-2, 5)))
                        .with(ANSYS, Math.max(0, random.nextInt(-3, 3))));
        List<String> named = List.copyOf(queues.subList(0, random.nextInt(1, 4)));
        JobKind kind = random.nextInt(4) == 0 ? array(4, random.nextBoolean() ? null : 2) : JobKind.SINGLE;
        asked.put(
                JobId.of(shop.submit(random.nextInt(1, 4), named, request, kind, random.nextLong(1, walltime + 1))
                        .number()),
                named);
    }

    /** A single job is said to be starting just when it is. */
    private static void checkReasons(Shop shop, List<Plan.Start> starts) {
        PlanExplanation explanation =
                new PolicyPlanner(shop.bench.policy).explain(shop.bench.state, shop.bench.state.time());
        for (Job job : shop.bench.state.jobs()) {
            if (job.wantsStart() && !job.hasTasks()) {
                assertThat(explanation.of(job).why().cause() instanceof WaitReason.Starting)
                        .isEqualTo(starts.stream().anyMatch(start -> start.job().equals(job.id())));
            }
        }
    }

    private static void checkCounts(State state, Map<JobId, List<String>> asked) {
        Amounts inUse = Amounts.NONE;
        for (Job job : state.jobsUnderWay()) {
            inUse = inUse.plus(job.spec().resources().siteWide());
            assertThat(job.queue()).isIn(asked.get(JobId.of(job.id().number())));
            assertThat(job.attempt().slices())
                    .allMatch(slice -> state.queue(job.queue()).orElseThrow().mayUse(slice.field()));
        }
        assertThat(inUse).isEqualTo(state.siteWideInUse());
        assertThat(inUse.beyond(state.site().catalog().siteWide())).isEmpty();
        for (QueueSpec queue : state.site().queues()) {
            List<Job> running = state.jobsUnderWay().stream()
                    .filter(job -> job.queue().equals(queue.name()))
                    .toList();
            assertThat(running.size())
                    .isLessThanOrEqualTo(requireNonNullElse(queue.total().jobs(), Integer.MAX_VALUE));
            assertThat(queue.total()
                            .amounts()
                            .passedBy(running.stream()
                                    .map(job -> job.spec().resources().total())
                                    .reduce(Amounts.NONE, Amounts::plus)))
                    .isEmpty();
        }
    }

    /**
     * Three users, its owner among them, keep a backlog of small jobs waiting, for ever. They end well before their walltimes,
     * which moves every booking.
     */
    @Property(seed = "1", tries = 150)
    void aJobThatNeedsAllOfSomethingDoesNotStarve(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        Integer cap = random.nextInt(3) == 0 ? 6 : null;
        Shop shop = shop(
                policy(random),
                8,
                4,
                capped(queue("x", 0), random.nextInt(3) == 0 ? 5 : null, cap),
                queue("y", 0),
                queue("low", -1));
        Resources needs = ask(random.nextBoolean() ? 1 : 6, random.nextInt(4) == 0 ? 0 : 4, 20);
        needs = needs.withSiteWide(needs.siteWide().with(ANSYS, random.nextInt(3)));
        int backlog = random.nextInt(3, 20);
        JobId large = null;
        while (large == null || !shop.starts.containsKey(large)) {
            assertThat(shop.now).as("it starves under %s", shop.bench.policy).isLessThan(1500);
            if (shop.now == 60) {
                large = shop.submit(
                        1, random.nextBoolean() ? List.of("x") : List.of("low", "x"), needs, JobKind.SINGLE, 5);
            }
            for (int uid = 1; uid <= 3; uid++) {
                while (shop.bench.state.lineOf(uid).stream()
                                .mapToInt(Collection::size)
                                .sum()
                        < backlog) {
                    Resources small = ask(1, 0, 10 + 5 * random.nextInt(3))
                            .withSiteWide(
                                    Amounts.NONE.with(MATLAB, random.nextInt(2)).with(ANSYS, random.nextInt(5) / 4));
                    shop.submit(uid, random.nextBoolean() ? "x" : "y", small, random.nextInt(2, 9));
                }
            }
            shop.second();
        }
    }

    /** On a machine with processors to spare, whatever waits for licences. */
    @Property(seed = "1", tries = 30)
    void jobsThatNeedNoLicenceStartAtOnce(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        Shop shop = shop(policy(random), 64, 2, queue("x", random.nextInt(-1, 2)));
        shop.submit(1, "x", ask(1, 2, 500), 500);
        shop.second();
        while (shop.now < 80) {
            shop.submit(
                    random.nextInt(1, 3), "x", ask(random.nextInt(1, 65), random.nextInt(1, 3), random.nextInt(50)), 1);
            JobId plain = shop.submit(
                    random.nextInt(1, 3), "workq", ask(random.nextInt(1, 20), 0, 1000L * random.nextInt(2)), 3);
            shop.second();
            assertThat(shop.starts).containsKey(plain);
        }
    }

    private static Policy policy(SplittableRandom random) {
        return List.of(Policy.values()).get(random.nextInt(Policy.values().length));
    }
}
