package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Cards.atLeast;
import static symq.planner.scheduling.Cards.card;
import static symq.planner.scheduling.Cards.chunk;
import static symq.planner.scheduling.Cards.enrol;
import static symq.planner.scheduling.Cards.hosts;
import static symq.planner.scheduling.Cards.share;
import static symq.planner.scheduling.Cards.whole;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.JobKind;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Misfit;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Budget;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.Policy;
import symq.model.site.RunLimits;
import symq.model.state.Promises;
import symq.planner.rules.WaitReason;

class GpuSharesTest {
    private final Yard yard = new Yard(Policy.FAIR, hosts("a", "b"));

    @Test
    void threeSharesFillOneCardAndAWholeJobGetsAnother() {
        enrol(yard.bench, "a", List.of(card("3090", 24), card("3090", 24)));

        assertThat(Stream.of(share(7), whole(1), share(7), share(7)).flatMap(request -> run(request).stream()))
                .containsExactly("a0", "a1", "a0", "a0");
        JobId fourth = yard.submit(Yard.PLAIN, share(7), 10);
        yard.seconds(2);
        assertThat(yard.forecast(fourth).why().cause())
                .isEqualTo(
                        new WaitReason.GpusBusy(1, share(7).chunks().getFirst().gpuNeeds(), List.of()));
    }

    @Test
    void aShareJoinsOthersOnAnyHostBeforeItTakesAFreshCard() {
        enrol(yard.bench, "a", List.of(card("t4", 16), card("t4", 16)));
        enrol(yard.bench, "b", List.of(card("a6000", 48)));

        assertThat(run(share(20))).containsExactly("b0");
        assertThat(run(share(4))).containsExactly("b0");
        assertThat(run(whole(2))).containsExactly("a0", "a1");
    }

    @Test
    void aCardIsChosenByMemoryOrAmongModels() {
        enrol(yard.bench, "a", List.of(card("NVIDIA RTX A6000", 48), card("Tesla T4", 16)));
        enrol(
                yard.bench,
                "b",
                List.of(
                        card("NVIDIA GeForce RTX 4090", 0).withMemory(24564L << 20),
                        card("NVIDIA GeForce RTX 3090", 24)));

        assertThat(run(atLeast(24)))
                .as("the smallest, though its driver keeps 12mb")
                .containsExactly("b0");
        assertThat(run(atLeast(0, "h100", "t4"))).containsExactly("a1");
        assertThat(run(atLeast(25, "3090", "a6000"))).containsExactly("a0");
        assertThat(yard.bench.misfit(atLeast(25, "3090")).orElseThrow())
                .matches(misfit -> misfit instanceof Misfit.NoGpuMemory it && it.mostBytes() == 24 * Bench.GB);
        assertThat(yard.bench.misfit(share(49)).orElseThrow()).isInstanceOf(Misfit.NoGpuMemory.class);
    }

    @Test
    void aFieldStatesTheMemoryThatIsNotDiscovered() {
        var bench = new Bench(Bench.gpuHost("g", 1, 1));
        assertThat(bench.misfit(share(1)).orElseThrow())
                .matches(misfit -> misfit instanceof Misfit.NoGpuMemory it && it.mostBytes() == 0);

        bench.declare(
                List.of(Bench.gpuHost("g", 1, 1)
                        .with(it -> it.stated = new FieldSpec.Stated(8, null, 1, null, 24 * Bench.GB))),
                List.of());
        assertThat(bench.run(share(12)))
                .flatMap(Slice::gpus)
                .containsExactly(new Slice.GpuSlot(0, 0, 12 * Bench.GB, 24 * Bench.GB));
    }

    @Test
    void sharesAndSlotsNeverMeetOnACard() {
        var bench = new Bench(hosts("g")[0].with(it -> it.gpuSlots = 2));
        bench.policy = Policy.EASY;
        enrol(bench, "g", List.of(card("3090", 24), card("3090", 24)));

        assertThat(Stream.of(whole(1), share(1), whole(1)).flatMap(request -> Cards.of(bench.run(request)).stream()))
                .containsExactly("g0", "g1", "g0");
        bench.submit(whole(1));
        assertThat(bench.start()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void aStreamOfSharesDoesNotStarveAWholeCardJob(Policy policy) {
        var shop = new Yard(policy, hosts("a"));
        enrol(shop.bench, "a", List.of(card("3090", 24)));
        Resources small = share(7).withWalltime(Duration.ofSeconds(20));
        shop.submit(Yard.PLAIN, small, 20);
        shop.seconds(7);
        JobId large = shop.submit(Yard.demand(Yard.PLAIN, whole(1)), 2, JobKind.SINGLE, 10);

        for (int round = 0; round < 100 && !shop.starts.containsKey(large); round++) {
            shop.submit(Yard.PLAIN, small, 20);
            shop.seconds(7);
        }
        assertThat(shop.starts).containsKey(large);
    }

    @Test
    void onlyAsManySharesMakeWayAsAreNeeded() {
        enrol(yard.bench, "a", List.of(card("3090", 24)));
        IntStream.range(0, 3).forEach(_ -> yard.run(Yard.SWEEP, share(8)));

        yard.runUntilStartOf(yard.submit(Yard.URGENT, share(8), 3));
        assertThat(yard.preempted()).hasSize(1);
        yard.seconds(5);
        yard.runUntilStartOf(yard.submit(Yard.URGENT, whole(1), 3));
        assertThat(yard.preempted()).hasSize(4);
        assertThat(yard.now).isLessThan(30);
    }

    @Test
    void aBookingDoesNotCountOnTheCardOfAShareThatWouldOnlyBeSuspended() {
        enrol(yard.bench, "a", List.of(card("3090", 24), card("3090", 24)));
        yard.submit(Yard.NAP, share(7).withWalltime(Duration.ofMinutes(10)), 600);
        yard.seconds(1);
        yard.submit(Yard.URGENT, whole(2), 10);
        JobId brief = yard.submit(Yard.PLAIN, whole(1).withWalltime(Duration.ofSeconds(20)), 20);
        yard.seconds(2);

        assertThat(yard.starts).containsKey(brief);
    }

    @Test
    void aUsersLimitCountsSharesAsPartsOfACard() {
        enrol(yard.bench, "a", List.of(card("3090", 24), card("3090", 24)));
        yard.queues(Shared.queue(Yard.PLAIN, 0)
                .with(it -> it.perUser = new RunLimits(null, new Caps(Map.of(Amounts.GPUS, 1L)))));
        Resources two = share(8).withChunks(
                        List.of(share(8).chunks().getFirst(), share(8).chunks().getFirst()));
        assertThat(run(two)).isNotEmpty();
        run(share(8));
        JobId more = yard.submit(Yard.PLAIN, share(1), 10);
        assertThat(yard.forecast(more).why().cause()).isInstanceOf(WaitReason.LimitReached.class);
    }

    @Test
    void aBudgetIsChargedAShareAsItsPartOfTheCard() {
        enrol(yard.bench, "a", List.of(card("3090", 24)));
        var account = new Budget.Account(Budget.Kind.USER, "u1", Budget.Period.DAY);
        yard.bench.changeSite(site -> site.budgets = List.of(new Budget(account, Map.of(Amounts.GPUS, 1.0))));
        yard.submit(Yard.PLAIN, share(6).withWalltime(Duration.ofHours(4)), 8);
        yard.seconds(9);

        assertThat(yard.state().spending().since(account, Instant.EPOCH).in(Amounts.GPUS))
                .isEqualTo(2.0);
    }

    @Test
    void aCardThatIsDrainedOrInOutsideUseIsNotHandedOut() {
        enrol(yard.bench, "a", List.of(card("3090", 24), card("3090", 24), card("3090", 24)));
        yard.apply(List.of(new Event.GpuOutsiderChanged("a", 0, new Hardware.Outsider("bob", "python"), 1)));
        yard.ask(new Request.DrainGpu("a", 1, true));

        assertThat(run(share(20))).containsExactly("a2");
        JobId pair = yard.submit(Yard.PLAIN, whole(2), 10);
        JobId one = yard.submit(Yard.PLAIN, whole(1), 10);
        yard.seconds(1);
        assertThat(((WaitReason.HostsAway) yard.forecast(pair).why().cause()).gpus())
                .map(WaitReason.GpuAbsence::device)
                .containsExactly(0, 1);
        assertThat(((WaitReason.GpusBusy) yard.forecast(one).why().cause()).away())
                .hasSize(2);

        yard.apply(List.of(new Event.GpuOutsiderChanged("a", 0, null, 2)));
        yard.ask(new Request.DrainGpu("a", 1, false));
        yard.seconds(1);
        assertThat(yard.starts).containsKey(pair);
        assertThat(yard.ask(new Request.DrainGpu("a", 3, true)).refusals())
                .map(Refusal::reason)
                .containsExactly(new Reason.NoSuchGpu("a", 3, 3));
    }

    @Test
    void aDrainFollowsItsCardWhenTheNumbersShift() {
        enrol(yard.bench, "a", List.of(card("3090", 24), card("3090", 24)));
        yard.ask(new Request.DrainGpu("a", 1, true));
        List<Hardware.Gpu> gpus =
                yard.state().host("a").orElseThrow().hardware().gpus();
        yard.bench.apply(
                new Event.HostEnrolled("a", "reboot", Hardware.withoutLayout(8, Bench.GB, gpus.reversed()), null));

        assertThat(run(whole(1))).containsExactly("a1");
    }

    @Test
    void theLedgersOwnCheckSeesAnOverfullCard() {
        enrol(yard.bench, "a", List.of(card("3090", 24)));
        run(share(20));
        var next = new AttemptId(yard.submit(Yard.PLAIN, share(5), 1), 1);

        for (var slot : List.of(new Slice.GpuSlot(0, 1, 5 * Bench.GB, 24 * Bench.GB), new Slice.GpuSlot(0, 1))) {
            var slice = new Slice(0, "a", "a", List.of(7), Amounts.NONE, List.of(slot), false);
            assertThat(Promises.brokenBy(yard.state(), new Event.Started(next, List.of(slice), "m")))
                    .get()
                    .asString()
                    .contains("GPU 0 of a had no room");
        }
    }

    /** The yard checks each start against the promises. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
    void aRandomMixAllRunsAndOverfillsNothing(int seed) {
        var random = new Random(seed);
        var mixed = new Yard(
                List.of(Policy.values()).get(seed % 3),
                hosts("a")[0].with(it -> it.gpuSlots = 1 + seed % 2),
                hosts("b")[0]);
        enrol(mixed.bench, "a", List.of(card("t4", 16), card("3090", 24)));
        enrol(mixed.bench, "b", List.of(card("a6000", 48), card("3090", 24), card("3090", 24)));
        List<String> queues = List.of(Yard.PLAIN, Yard.URGENT, Yard.SWEEP, Yard.NAP);
        for (int job = 0; job < 40; job++) {
            Resources request = switch (random.nextInt(5)) {
                case 0 -> whole(1 + random.nextInt(3));
                case 1 -> atLeast(random.nextInt(49));
                case 2 ->
                    Bench.ask(
                            share(1 + random.nextInt(24)).chunks().getFirst(),
                            share(9).chunks().getFirst(),
                            chunk(1, GpuNeeds.ANY));
                default -> share(1 + random.nextInt(30));
            };
            mixed.submit(
                    queues.get(random.nextInt(4)),
                    request.withWalltime(Duration.ofSeconds(30)),
                    1 + random.nextInt(12));
            mixed.seconds(random.nextInt(3));
        }
        for (int waited = 0; waited < 1000 && !mixed.state().jobs().isEmpty(); waited++) {
            mixed.seconds(1);
        }
        assertThat(mixed.finished).hasSize(40);
    }

    private List<String> run(Resources request) {
        return Cards.of(yard.job(yard.run(Yard.PLAIN, request)).attempt().slices());
    }
}
