package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Shared.MATLAB;
import static symq.planner.scheduling.Shared.array;
import static symq.planner.scheduling.Shared.ask;
import static symq.planner.scheduling.Shared.busy;
import static symq.planner.scheduling.Shared.declare;
import static symq.planner.scheduling.Shared.queue;
import static symq.planner.scheduling.Shared.reserve;
import static symq.planner.scheduling.Shared.shop;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.Misfit;
import symq.model.resource.Misfit.Quantity;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.FieldSpec;
import symq.model.site.Host;
import symq.model.site.Policy;
import symq.model.state.Promises;
import symq.planner.rules.Wait;
import symq.planner.rules.WaitReason;

class SiteWideTest {
    private static final String Q = "workq";

    @ParameterizedTest
    @EnumSource(Policy.class)
    void aJobThatWaitsForALicenceHoldsUpNoneThatNeedsNone(Policy policy) {
        Shop shop = shop(policy, 4, 1);
        shop.submit(1, Q, ask(1, 1, 100), 100);
        shop.second();
        JobId wide = shop.submit(1, Q, ask(4, 1, 10), 10);
        JobId plain = shop.submit(2, Q, ask(3, 0, 0), 50);

        assertThat(shop.forecast(wide).why().cause()).isEqualTo(busy(1, 0, 1));
        assertThat(shop.forecast(wide).start()).isEqualTo(Bench.NOW.plusSeconds(100));
        assertThat(shop.runUntilStartOf(plain)).isEqualTo(1);
        assertThat(shop.runUntilStartOf(wide)).isEqualTo(100);
    }

    @Test
    void laterJobsHaveBookedLicencesOnlyIfTheyEndInTimeOrTakeWhatIsSpare() {
        Shop shop = shop(Policy.EASY, 8, 5);
        shop.submit(1, Q, ask(1, 2, 100), 100);
        JobId many = shop.submit(1, Q, ask(1, 4, 10), 10);
        JobId spare = shop.submit(2, Q, ask(1, 1, 500), 500);
        JobId tooLong = shop.submit(2, Q, ask(1, 1, 101), 1);
        JobId inTime = shop.submit(2, Q, ask(1, 1, 100), 100);
        shop.plan();

        assertThat(shop.starts).containsKeys(spare, inTime).doesNotContainKey(tooLong);
        assertThat(shop.forecast(tooLong).why().cause()).isEqualTo(new WaitReason.SiteWideKept(MATLAB, many.on("lab")));
        assertThat(shop.runUntilStartOf(many)).isEqualTo(100);
    }

    @Test
    void aJobThatWaitsForLicencesLeavesTheBookingOfProcessorsToTheNext() {
        Shop shop = shop(Policy.EASY, 4, 1);
        shop.submit(1, Q, ask(1, 1, 1000), 1000);
        shop.submit(1, Q, ask(2, 0, 10), 10);
        shop.submit(1, Q, ask(1, 1, 10), 10);
        JobId wide = shop.submit(2, Q, ask(3, 0, 10), 10);
        shop.submit(3, Q, ask(1, 0, 500), 500);

        assertThat(shop.runUntilStartOf(wide)).isEqualTo(10);
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void aLowerQueueLeavesLicencesToAHigherOneButNotProcessors(Policy policy) {
        Shop shop = shop(policy, 4, 2, queue("urgent", 10));
        shop.submit(1, Q, ask(1, 1, 100), 100);
        shop.second();
        JobId lower = shop.submit(1, Q, ask(1, 1, 500), 500);
        JobId urgent = shop.submit(2, "urgent", ask(4, 2, 10), 10);
        JobId plain = shop.submit(1, Q, ask(3, 0, 0), 5);

        assertThat(shop.runUntilStartOf(plain)).isEqualTo(1);
        assertThat(shop.runUntilStartOf(urgent)).isEqualTo(100);
        assertThat(shop.starts).doesNotContainKey(lower);
    }

    @Test
    void eachTaskAndComponentHoldsItsOwn() {
        Shop shop = shop(Policy.FAIR, 8, 3);
        List<Component> parts = Stream.of("x", "y")
                .map(name -> new Component(
                        name,
                        Component.Run.MESSAGE_PASSING,
                        "C",
                        Component.Granularity.COARSE,
                        1,
                        Duration.ofSeconds(5),
                        true,
                        List.of()))
                .toList();
        JobId application = shop.submit(1, List.of(Q), ask(1, 1, 10), new Application(parts), 10);
        shop.plan();
        JobId array = shop.submit(1, List.of(Q), ask(1, 1, 10), array(9, null), 10);
        shop.plan();

        assertThat(shop.starts).containsOnlyKeys(application.task(0), application.task(1), array.task(1));
        assertThat(shop.forecast(array).why().cause()).isEqualTo(busy(1, 0, 3));
    }

    @Test
    void aSuspendedOrStrandedJobKeepsItsLicenceAndItsRerunTakesItOver() {
        var shop = new Shop(Policy.EASY, Bench.host("a", 1), Bench.host("b", 4));
        declare(shop, 2, queue(Q, 0).with(it -> it.rerunOnSilence = true));
        JobId holder = shop.submit(1, Q, ask(1, 1, 100), 100);
        shop.plan();
        var attempt = new AttemptId(holder, 1);
        JobId both = shop.submit(2, Q, ask(1, 2, 10), 10);
        shop.bench.apply(new Event.SuspensionChanged(attempt, true, "u1"));
        assertThat(shop.planned()).isEmpty();

        shop.bench.apply(new Event.ContactChanged("a", Host.Contact.LOST, 1, null));
        shop.bench.apply(new Event.Stranded(attempt));
        JobId one = shop.submit(3, Q, ask(1, 1, 0), 10);
        assertThat(shop.forecast(both).start()).isNull();
        shop.plan();

        assertThat(shop.bench.state.job(holder).orElseThrow().attempts()).isEqualTo(2);
        assertThat(shop.starts).containsOnlyKeys(holder, one);
        assertThat(shop.bench.state.siteWideInUse()).isEqualTo(Amounts.NONE.with(MATLAB, 2));
    }

    @Test
    void aJobThatNeedsMoreThanASmallerSiteHasKeepsNothing() {
        Shop shop = shop(Policy.FIFO, 4, 2);
        JobId tooMany = shop.submit(1, Q, ask(1, 3, 10), 10);

        assertThat(shop.runUntilStartOf(shop.submit(2, Q, ask(4, 2, 0), 10))).isZero();
        assertThat(shop.forecast(tooMany).why().cause())
                .isEqualTo(new WaitReason.SiteChanged(new Misfit.OverSiteTotal(new Quantity(MATLAB, 3, false), 2)));
    }

    @Test
    void aReservationsLicencesAreFreeWhenItBegins() {
        Shop shop = shop(Policy.EASY, 8, 3);
        Reservation reservation = reserve(shop, 50, 100, 2);
        JobId never = shop.submit(2, Q, ask(1, 2, 51), 5);
        JobId beside = shop.submit(2, Q, ask(1, 1, 200), 200);
        JobId inTime = shop.submit(2, Q, ask(1, 1, 50), 50);
        JobId runsInto = shop.submit(2, Q, ask(1, 1, 51), 51);
        JobId inside = shop.submit(1, reservation.id(), ask(1, 2, 10), 10);
        shop.plan();

        assertThat(shop.starts).containsOnlyKeys(beside, inTime);
        assertThat(shop.forecast(never).why())
                .isEqualTo(new Wait(new WaitReason.NeedsReserved(reservation, false), reservation.end()));
        assertThat(shop.forecast(runsInto).why().cause()).isEqualTo(new WaitReason.FreeIsReserved());
        assertThat(shop.runUntilStartOf(inside)).isEqualTo(50);
        assertThat(shop.runUntilStartOf(never)).isEqualTo(100);
    }

    @Test
    void aJobIsPromisedNoStartThatASmallerSiteCannotGive() {
        Shop shop = shop(Policy.EASY, 8, 3);
        Reservation reservation = reserve(shop, 50, 100, 2);
        JobId licensed = shop.submit(1, reservation.id(), ask(1, 2, 10), 10);
        JobId plain = shop.submit(1, reservation.id(), ask(1, 0, 10), 10);

        declare(shop, 1);
        var tooFew = new Misfit.OverSiteTotal(new Quantity(MATLAB, 2, false), 1);
        assertThat(shop.forecast(licensed))
                .isEqualTo(new WaitForecast(new Wait(new WaitReason.SiteChanged(tooFew)), null));
        assertThat(shop.forecast(plain).start()).isEqualTo(reservation.start());

        shop.bench.changeSite(site -> site.fields = List.of(Bench.host("a", 4)));
        var never = new WaitForecast(new Wait(new WaitReason.ReservationTooSmall(reservation)), null);
        assertThat(shop.forecast(plain)).isEqualTo(never);
        IntStream.range(0, 60).forEach(_ -> shop.second());
        assertThat(shop.forecast(plain)).isEqualTo(never);
    }

    @Test
    void aStalePlanAndAWrongEventAreCaught() {
        Shop shop = shop(Policy.FIFO, 4, 1, queue("urgent", 10));
        JobId job = shop.submit(1, Q, ask(1, 1, 10), 10);
        Plan.Start stale = shop.planned().getFirst();
        shop.submit(2, "urgent", ask(1, 1, 10), 10);
        shop.plan();
        var elsewhere = List.of(new Slice(0, "a", "a", List.of(3), Amounts.NONE, List.of(), false));

        assertThat(stale.events(shop.bench.state, "late")).isEmpty();
        assertThat(Promises.brokenBy(shop.bench.state, new Event.Started(new AttemptId(job, 1), elsewhere, "late", Q)))
                .contains("job 1 was given 1 of matlab while only 0 were free for it");
    }

    @Test
    void aFieldsResourceIsBookedOnlyOnHostsThatHaveIt() {
        FieldSpec disk = Bench.host("disk", 4).with(field -> field.resources = Amounts.NONE.with("scratch", 100));
        var shop = new Shop(Policy.EASY, disk, Bench.host("bare", 4));
        declare(shop, 0);
        Function<Long, Resources> scratch = bytes ->
                Bench.ask(Chunk.of(1, 1).withAmounts(Amounts.of(1, 0, 0).with("scratch", bytes)));
        shop.submit(1, Q, scratch.apply(60L), 100);
        JobId all = shop.submit(1, Q, scratch.apply(100L), 10);
        JobId some = shop.submit(2, Q, scratch.apply(40L), 500);
        JobId plain = shop.submit(2, Q, ask(4, 0, 0), 500);
        shop.plan();

        assertThat(shop.starts).containsKey(plain).doesNotContainKey(some);
        assertThat(shop.forecast(all).why().cause())
                .isEqualTo(new WaitReason.FieldResourceBusy(new Quantity("scratch", 100, true)));
        assertThat(shop.runUntilStartOf(all)).isEqualTo(100);
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void aJobThatWaitsForFeaturesOrHostsBooksOnlyThose(Policy policy) {
        var shop = new Shop(
                policy,
                Bench.host("a", 2).with(field -> field.features = List.of("ib")),
                Bench.host("b", 2),
                Bench.host("c", 4));
        Confinement ib = Confinement.ANYWHERE.withFeatures(new Features.Has("ib"));
        Confinement onB = Confinement.ANYWHERE.withHosts(List.of("b"));
        shop.submit(1, Q, ask(1, 0, 100).confinedTo(ib), 100);
        shop.submit(1, Q, ask(2, 0, 100).confinedTo(onB), 100);
        shop.second();
        JobId fast = shop.submit(2, Q, ask(2, 0, 10).confinedTo(ib), 10);
        JobId listed = shop.submit(2, Q, ask(1, 0, 10).confinedTo(onB), 10);

        assertThat(shop.forecast(fast).why().cause()).isEqualTo(new WaitReason.FeaturesBusy(ib.features()));
        assertThat(shop.forecast(listed).why().cause()).isEqualTo(new WaitReason.HostsBusy(List.of("b"), List.of()));
        shop.submit(3, Q, ask(1, 0, 5000).confinedTo(Confinement.ANYWHERE.withExcludedHosts(List.of("c"))), 5000);
        assertThat(shop.runUntilStartOf(shop.submit(3, Q, ask(4, 0, 9000), 9000)))
                .isEqualTo(1);
        assertThat(shop.runUntilStartOf(fast)).isEqualTo(100);
    }

    @Test
    void aJobThatLacksOnlyProcessorsLendsItsLicencesToNobody() {
        Shop shop = shop(Policy.EASY, 4, 2);
        shop.submit(1, Q, ask(2, 0, 100), 100);
        JobId wide = shop.submit(1, Q, ask(4, 2, 10), 10);
        JobId brief = shop.submit(2, Q, ask(1, 1, 10), 10);
        JobId plain = shop.submit(2, Q, ask(1, 0, 10), 10);
        shop.plan();

        assertThat(shop.starts).containsKey(plain).doesNotContainKey(brief);
        assertThat(shop.forecast(brief).why().cause()).isEqualTo(new WaitReason.SiteWideKept(MATLAB, wide.on("lab")));
    }

    @Test
    void anOverdueJobThatWaitsForLicencesIsNotSetBackByItsOwnersOtherTurns() {
        Shop shop = shop(Policy.FAIR, 4, 1);
        shop.submit(2, Q, ask(1, 1, 500), 500);
        shop.second();
        shop.submit(1, Q, ask(1, 1, 10), 10);
        shop.submit(1, Q, ask(1, 0, 10), 10);

        assertThat(turnsOnceOverdue(shop)).containsExactly(Plan.Turn.NOBODYS);
    }

    @Test
    void anOverdueJobGivesUpItsLicencesTurnOnlyAfterOneOfItsOwners() {
        Shop shop = shop(Policy.FAIR, 4, 2);
        shop.submit(2, Q, ask(1, 0, 10), 10);
        shop.pass();
        shop.submit(1, Q, ask(1, 1, 10), 10);
        shop.submit(1, Q, ask(1, 1, 10), 10);

        assertThat(turnsOnceOverdue(shop)).containsExactly(Plan.Turn.OWNERS, Plan.Turn.OWNERS, Plan.Turn.NONE);
    }

    private static List<Plan.Turn> turnsOnceOverdue(Shop shop) {
        IntStream.range(0, 40).forEach(_ -> shop.pass());
        return shop.planned().stream().map(Plan.Start::turn).toList();
    }
}
