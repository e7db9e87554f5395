package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Shared.array;
import static symq.planner.scheduling.Shared.ask;
import static symq.planner.scheduling.Shared.capped;
import static symq.planner.scheduling.Shared.declare;
import static symq.planner.scheduling.Shared.queue;
import static symq.planner.scheduling.Shared.reserve;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.agenda.Reservation;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.request.Alteration;
import symq.model.request.Attribute;
import symq.model.request.Change;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.site.JobLimits;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.state.Decision;
import symq.planner.admission.Admission;
import symq.planner.placement.Feasibility;

/** Where licences, lists of queues, caps and reservations meet. */
class CompetingClaimsTest {
    private static final List<String> BOTH = List.of("high", "low");
    private static final JobLimits AN_HOUR = new JobLimits(Caps.NONE, Duration.ofHours(1));

    @ParameterizedTest
    @EnumSource(Policy.class)
    void jobsInTwoQueuesDoNotKeepALicenceFromEachOther(Policy policy) {
        for (QueueSpec high : List.of(queue("high", 10, "a"), capped(queue("high", 10), 1, null))) {
            Shop shop = twoHosts(policy, 1, high, queue("low", 0, "b"));
            fillFirstHost(shop, "high", 5000);
            JobId first = shop.submit(1, BOTH, ask(1, 1, 10), JobKind.SINGLE, 10);
            JobId second = shop.submit(2, BOTH, ask(1, 1, 10), JobKind.SINGLE, 10);

            assertThat(shop.runUntilStartOf(first)).isLessThan(20);
            assertThat(shop.runUntilStartOf(second)).isLessThan(40);
        }
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void anArrayKeepsLicencesOnlyForTheTasksThatCouldRunAtOnce(Policy policy) {
        Shop shop = twoHosts(policy, 100, queue("high", 10, "a"), queue("low", 0, "b"));
        fillFirstHost(shop, "high", 5000);
        shop.submit(1, List.of("high"), ask(1, 1, 10), array(500, 1), 10);

        assertThat(shop.runUntilStartOf(shop.submit(2, "low", ask(1, 1, 10), 10)))
                .isLessThan(20);
    }

    @Test
    void aReservationIsNotPromisedWhatAnothersJobDrewFromTheCommonPool() {
        Shop shop = twoHosts(Policy.FAIR, 5);
        shop.runUntilStartOf(shop.submit(1, reserve(shop, 0, 5000, 0).id(), ask(1, 5, 0), 4000));
        var all = new Request.Reserve.ForJobs(List.of(), ask(1, 5, 0));

        assertThat(refusals(
                        shop, new Request.Reserve(null, Bench.NOW.plusSeconds(100), Bench.NOW.plusSeconds(1000), all)))
                .singleElement()
                .isInstanceOf(Reason.JobsMayLast.class);
        assertThat(refusals(
                        shop, new Request.Reserve(null, Bench.NOW.plusSeconds(5000), Bench.NOW.plusSeconds(6000), all)))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void aReservationsJobWithNoWalltimeIsOverBeforeALaterReservation(Policy policy) {
        Shop shop = twoHosts(policy, 5);
        Reservation now = reserve(shop, 0, 1000, 0);
        reserve(shop, 50_000, 60_000, 5);
        JobId reserved = shop.submit(1, now.id(), ask(1, 1, 0), 10);
        JobId ordinary = shop.submit(2, "workq", ask(1, 1, 10), 10);
        shop.second();

        assertThat(shop.starts).containsKeys(reserved, ordinary);
    }

    @Test
    void aNewPriorityDoesNotBringAQueuesNewLimitsOnAJob() {
        Shop shop = twoHosts(Policy.FAIR, 1, queue("q", 0));
        JobId twoHours = shop.submit(1, "q", ask(1, 0, 7200), 10);
        JobId untimed = shop.submit(1, "q", ask(1, 0, 0), 10);
        declare(shop, 1, queue("q", 0).with(it -> it.perJob = AN_HOUR));

        assertThat(refusals(
                        shop,
                        new Request.Alter(List.of(twoHours, untimed), new Alteration(List.of(new Change.Priority(5))))))
                .isEmpty();
        assertThat(job(shop, untimed).demand().priority()).isEqualTo(5);
        assertThat(job(shop, untimed).spec().resources().walltime()).isNull();
    }

    @Test
    void aLengthenedJobLeavesTheQueuesThatItHasOutgrown() {
        Shop shop =
                twoHosts(Policy.FAIR, 1, queue("short", 0, "a").with(it -> it.perJob = AN_HOUR), queue("long", 0, "b"));
        fillFirstHost(shop, "short", 100);
        JobId id = shop.submit(1, List.of("short", "long"), ask(1, 0, 3000), JobKind.SINGLE, 3000);
        shop.runUntilStartOf(id);

        assertThat(refusals(
                        shop,
                        new Request.Alter(
                                List.of(id), new Alteration(List.of(new Change.Walltime(Duration.ofDays(2)))))))
                .isEmpty();
        assertThat(job(shop, id).demand().queues()).containsExactly("long");
    }

    @Test
    void anAlterationOfTooManyAttributesIsRefusedUnread() {
        Shop shop = twoHosts(Policy.FAIR, 1);
        JobId id = shop.submit(1, "workq", ask(1, 0, 10), 10);
        var changes = new Alteration(Collections.nCopies(Limits.CHANGES_PER_ALTERATION + 1, new Change.Priority(1)));

        assertThat(refusals(shop, new Request.Alter(List.of(id), changes)))
                .containsExactly(new Reason.OutOfRange(Attribute.PRIORITY));
    }

    @Test
    void aRunFileTakesNoMoreGpusThanACapOverAllUsersAllows() {
        var shop = new Shop(Policy.FAIR, Bench.gpuHost("a", 4, 4));
        QueueSpec queue = queue("q", 0).with(it -> it.total = new RunLimits(null, new Caps(Map.of(Amounts.GPUS, 2L))));
        Resources four = Bench.ask(Chunk.of(4, 1))
                .withRanks(new Ranks(List.of(new Ranks.Line(1, 4, List.of(), null)), List.of(0, 1, 2, 3), null));

        assertThat(Feasibility.withGpuCount(shop.bench.state.machine(), queue, four)
                        .gpus())
                .isEqualTo(2);
    }

    private static Shop twoHosts(Policy policy, long licences, QueueSpec... queues) {
        var shop = new Shop(policy, Bench.host("a", 4), Bench.host("b", 4));
        declare(shop, licences, queues);
        return shop;
    }

    private static void fillFirstHost(Shop shop, String queue, int seconds) {
        shop.runUntilStartOf(shop.submit(3, queue, ask(4, 0, seconds), seconds));
    }

    private static List<Reason> refusals(Shop shop, Request request) {
        Decision decision = Admission.decide(shop.bench.state, shop.bench.state.owner(), request);
        decision.events().forEach(shop.bench::apply);
        return decision.answer().refusals().stream().map(Refusal::reason).toList();
    }

    private static Job job(Shop shop, JobId id) {
        return shop.bench.state.job(id).orElseThrow();
    }
}
