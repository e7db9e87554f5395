package symq.planner.admission;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.admission.Scene.ANN;
import static symq.planner.admission.Scene.BOB;
import static symq.planner.admission.Scene.SERVICE;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.request.Answer;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.ResourceSpec;
import symq.model.state.State;
import symq.planner.placement.Room;
import symq.planner.placement.Shortfall;
import symq.planner.rules.Gates;
import symq.planner.rules.Verdict;
import symq.planner.rules.Wait;
import symq.planner.rules.WaitReason;
import symq.planner.scheduling.PolicyPlanner;
import symq.planner.scheduling.WaitForecast;

/** Admission and the gate together, on two hosts with two processors and 4gb each. Times are in minutes. */
class ReservationsTest {
    private static final long GB = 1L << 30;

    private final TimedScene site = new TimedScene("a", "b");

    @Test
    void overlappingOnesGetProcessorsOfTheirOwnUntilNoneAreLeft() {
        assertThat(reserve(10, 20, wide(3, null)).reservation()).isEqualTo("R1");
        assertThat(refusal(reserve(19, 30, wide(2, null)))).isEqualTo(new Reason.Overbooked(List.of("R1")));
        assertThat(reserve(15, 30, wide(1, null)).reservation()).isEqualTo("R2");
        assertThat(Stream.of("R1", "R2").flatMap(id -> places(slicesOf(id)).stream()))
                .containsExactlyInAnyOrder("a0", "a1", "b0", "b1");
        assertThat(reserve(30, 40, wide(4, null)).reservation()).isEqualTo("R3");
        assertThat(site.state().hasFinished(JobId.of(1))).isFalse();
        assertThat(new State(site.state().snapshot()).agenda())
                .isEqualTo(site.state().agenda());
    }

    @Test
    void runningJobsCountOnlyIfTheyMayLastIntoIt() {
        site.scene.start(submit(null, wide(1, 10)), "a");
        assertThat(refusal(reserve(9, 20, wide(4, null))))
                .isEqualTo(new Reason.JobsMayLast(List.of(JobId.of(1)), 0, "lab"));
        assertThat(reserve(10, 20, wide(4, null)).reservation()).isNotNull();
        site.scene.start(submit(null, wide(1, null)), "b");
        assertThat(refusal(reserve(9000, 9001, wide(4, null))))
                .isEqualTo(new Reason.JobsMayLast(List.of(JobId.of(2)), 0, "lab"));
    }

    @Test
    void refusesWhatCouldNeverWork() {
        var request = new Request.Reserve(null, at(1), at(2), new Request.Reserve.ForJobs(List.of(), wide(1, null)));
        assertThat(site.ask(ANN, request).refusals().getFirst().reason())
                .isEqualTo(new Reason.Blocked(Reason.Obstacle.OPERATORS_ONLY, "symq"));
        assertThat(refusal(reserve(20, 10, wide(1, null)))).isEqualTo(Reason.of(Rule.BAD_PERIOD));
        assertThat(reserve(10, 20, wide(5, null)).refusals()).hasSize(1);
        assertThat(maintain(10, 20, "c").refusals().getFirst().reason())
                .isEqualTo(new Reason.Unknown(Reason.Noun.HOST, "c", List.of(), "a"));

        reserve(10, 20, wide(1, null));
        assertThat(refusal(site.submit(BOB, "R1", wide(1, null), null)))
                .isEqualTo(new Reason.NotReservationUser("R1", "symq"));
        assertThat(refusal(site.submit(ANN, "R1", wide(2, null), null)))
                .isEqualTo(new Reason.Blocked(Reason.Obstacle.RESERVATION_TOO_SMALL, "R1"));
        assertThat(refusal(site.submit(ANN, "R1", wide(1, 10), null)))
                .isEqualTo(new Reason.OutlastsReservation("R1", Duration.ofMinutes(10), Duration.ofMinutes(10)));
        assertThat(site.ask(ANN, new Request.CancelReservation("R1")).refusals())
                .hasSize(1);
    }

    @Test
    void itsJobsRunOnlyWithinIt() {
        reserve(10, 20, wide(3, null));
        JobId job = submit("R1", wide(3, 5));
        assertThat(whyNot(job)).isEqualTo(new Wait(new WaitReason.ReservationNotBegun(reservation("R1")), at(10)));
        assertThat(new Gates(site.state(), site.now).nextChange()).contains(at(10));
        site.now = at(15);
        assertThat(places(place(job).orElseThrow())).isEqualTo(places(slicesOf("R1")));
        site.now = at(16);
        assertThat(whyNot(job).cause()).isEqualTo(new WaitReason.OutlastsReservation(reservation("R1")));

        start(submit("R1", wide(3, null)));
        assertThat(place(submit("R1", wide(1, null)))).isEmpty();
        assertThat(place(submit(null, wide(1, null)))).isPresent();
    }

    @Test
    void otherJobsUseItOnlyIfTheyEndInTime() {
        reserve(10, 20, wide(1, null));
        reserve(30, 40, wide(3, null));
        assertThat(place(submit(null, wide(4, 10)))).isPresent();
        assertThat(places(place(submit(null, wide(3, 11))).orElseThrow()))
                .doesNotContainAnyElementsOf(places(slicesOf("R1")));
        assertThat(whyNot(submit(null, wide(4, null))).until()).isEqualTo(at(20));
        Wait wait = whyNot(submit(null, wide(2, 31)));
        assertThat(wait.cause()).isEqualTo(new WaitReason.NeedsReserved(reservation("R2"), false));
        assertThat(wait.until()).isEqualTo(at(40));
    }

    @Test
    void memoryIsKeptOnBothSidesAndCountedOnce() {
        reserve(0, 20, onA(3 * GB));
        reserve(20, 40, onA(3 * GB));
        assertThat(whyNot(submit(null, onA(2 * GB))).cause())
                .isEqualTo(new WaitReason.NeedsReserved(reservation("R1"), true));
        assertThat(refusal(site.submit(ANN, "R1", onA(4 * GB), null)))
                .isEqualTo(new Reason.Blocked(Reason.Obstacle.RESERVATION_TOO_SMALL, "R1"));
        JobId outside = submit(null, onA(GB));
        start(outside);
        assertThat(place(submit("R1", onA(3 * GB)))).isPresent();
    }

    @Test
    void memoryThatItsJobsHoldIsNotWithheldAgain() {
        reserve(0, 20, onA(3 * GB));
        start(submit("R1", onA(3 * GB)));
        assertThat(place(submit(null, onA(GB)))).isPresent();
    }

    @Test
    void itsEndEndsItsJobs() {
        reserve(0, 20, wide(1, null));
        JobId running = submit("R1", wide(1, null));
        JobId queued = submit("R1", wide(1, null));
        JobId other = submit(null, wide(1, null));
        start(running);
        assertThat(site.tick(at(19))).isEmpty();
        assertThat(Timekeeper.nextDue(site.state(), at(21))).isEqualTo(at(20));
        site.tick(at(20));
        assertThat(site.state().agenda().reservations()).isEmpty();
        assertThat(site.scene.finished.get(queued).deletedBy()).contains("the end of reservation R1");
        assertThat(site.state().job(running).orElseThrow().phase(site.now)).isEqualTo(Job.Phase.EXITING);
        assertThat(site.state().job(other)).isPresent();
    }

    @Test
    void maintenanceIsAlwaysConfirmedTakesHostsWholeAndKillsNothing() {
        JobId running = submit(null, wide(1, null));
        site.scene.start(running, "a");
        reserve(0, 60, onA(0));
        assertThat(maintain(10, 20, "a").reservation()).isEqualTo("M2");
        assertThat(refusal(site.submit(ANN, "M2", wide(1, 1), null)))
                .isEqualTo(new Reason.Unknown(Reason.Noun.QUEUE, "M2", List.of("workq"), null));
        assertThat(whyNot(submit("R1", wide(1, 11))).cause())
                .isEqualTo(new WaitReason.NeedsReserved(reservation("M2"), false));
        assertThat(place(submit("R1", wide(1, 10)))).isPresent();
        assertThat(places(place(submit(null, wide(2, null))).orElseThrow())).containsExactly("b0", "b1");
        assertThat(site.tick(at(20))).containsExactly(new Event.Unbooked("M2", "the end of maintenance window M2"));
    }

    @Test
    void licencesAreConfirmedOnlyBesideThoseOfOverlappingReservationsAndLastingJobs() {
        declareMatlab(3);
        JobId holder = submit(null, licensed(2).withWalltime(Duration.ofMinutes(10)));
        site.scene.start(holder, "a");
        site.scene.start(submit(null, wide(1, 10)), "b");

        assertThat(refusal(reserve(5, 20, licensed(2)))).isEqualTo(new Reason.JobsMayLast(List.of(holder), 0, "lab"));
        assertThat(reserve(10, 20, licensed(2)).reservation()).isEqualTo("R1");
        assertThat(reserve(20, 30, licensed(2)).reservation()).isEqualTo("R2");
        assertThat(refusal(reserve(15, 25, licensed(2)))).isEqualTo(new Reason.Overbooked(List.of("R1", "R2")));
        assertThat(reserve(15, 25, licensed(1)).reservation()).isEqualTo("R3");
        assertThat(refusal(reserve(40, 50, licensed(4)))).isInstanceOf(Reason.Unbookable.class);
    }

    @Test
    void itsJobsGetNoMoreOfALicenceThanItHoldsIfItHoldsAny() {
        assertThat(refusal(reserve(0, 20, licensed(1))).resources()).containsExactly("matlab");
        declareMatlab(3);
        reserve(0, 20, licensed(1));
        reserve(0, 20, wide(1, null));

        assertThat(refusal(site.submit(ANN, "R1", licensed(2), null)))
                .isEqualTo(new Reason.OverCap("R1", "matlab", 2, 1, false));
        assertThat(site.submit(ANN, "R1", licensed(1), null).refusals()).isEmpty();
        assertThat(site.submit(ANN, "R2", licensed(2), null).refusals()).isEmpty();
    }

    @Test
    void itHoldsAFieldsResource() {
        declareScratch(10);

        assertThat(reserve(0, 20, pooled(0, 6)).reservation()).isEqualTo("R1");
        assertThat(refusal(reserve(0, 20, pooled(0, 6)))).isEqualTo(new Reason.Overbooked(List.of("R1")));
        assertThat(site.submit(ANN, "R1", pooled(0, 6), null).refusals()).isEmpty();
        assertThat(refusal(site.submit(ANN, "R1", pooled(0, 7), null)))
                .isEqualTo(new Reason.Blocked(Reason.Obstacle.RESERVATION_TOO_SMALL, "R1"));
    }

    /** In gigabytes, of the host's 4 of memory and 4 of scratch. */
    @ParameterizedTest(name = "{0} and {1} beside {2} and {3}")
    @CsvSource({"0,0, 1,3", "0,1, 0,3", "1,0, 0,3", "1,0, 3,0", "0,1, 3,0", "1,1, 3,3", "0,2, 2,2", "2,0, 1,1"})
    void itsJobsGetWhatItHoldsOfEachPoolAndElseWhatNoOtherHolds(
            long memory, long scratch, long othersMemory, long othersScratch) {
        declareScratch(4);
        reserve(0, 20, pooled(memory, scratch));
        reserve(0, 20, pooled(othersMemory, othersScratch));
        long mostMemory = memory > 0 ? memory : 4 - othersMemory;
        long mostScratch = scratch > 0 ? scratch : 4 - othersScratch;

        assertThat(hasRoomIn("R1", pooled(mostMemory + 1, 0))).isFalse();
        assertThat(hasRoomIn("R1", pooled(0, mostScratch + 1))).isFalse();
        assertThat(hasRoomIn("R1", pooled(mostMemory, mostScratch))).isTrue();
        start(submit("R1", pooled(mostMemory, mostScratch)));
        assertThat(hasRoomIn("R2", pooled(othersMemory, othersScratch))).isTrue();
    }

    @Test
    void thoseThatASmallerSiteLeavesShortUseWhatIsLeft() {
        declareScratch(8);
        reserve(0, 20, pooled(0, 4));
        reserve(0, 20, pooled(0, 4));
        reserve(20, 30, pooled(0, 4));
        assertThat(Shortfall.of(site.state(), reservation("R1")).amounts()).isEqualTo(Amounts.NONE);
        declareScratch(5);

        assertThat(Stream.of("R1", "R2", "R3").map(id -> Shortfall.of(site.state(), reservation(id))))
                .containsExactly(
                        new Shortfall(Amounts.NONE.with("scratch", 3 * GB), List.of("R2")),
                        new Shortfall(Amounts.NONE.with("scratch", 3 * GB), List.of("R1")),
                        new Shortfall(Amounts.NONE, List.of()));
        assertThat(hasRoomIn("R2", pooled(0, 4))).isTrue();
        start(submit("R1", pooled(0, 4)));
        assertThat(hasRoomIn("R2", pooled(0, 2))).isFalse();
        assertThat(hasRoomIn("R2", pooled(0, 1))).isTrue();
    }

    @Test
    void oneWhoseHostIsSplitIsShortOfWhatItsFieldLacks() {
        reserve(0, 20, onA(3 * GB));
        site.scene.change(its -> its.fields = Stream.of("a", "a2")
                .map(name -> FieldSpec.wholeHost(name, "a")
                        .with(field -> field.stated = new FieldSpec.Stated(1, 2 * GB, 0, null, null)))
                .toList());

        assertThat(Shortfall.of(site.state(), reservation("R1")).amounts()).isEqualTo(Amounts.of(0, GB, 0));
        assertThat(hasRoomIn("R1", onA(2 * GB))).isTrue();
        assertThat(hasRoomIn("R1", onA(2 * GB + 1024))).isFalse();
    }

    @Test
    void aJobIsPromisedNoStartAtItsReservationsEnd() {
        reserve(0, 20, onA(0));
        maintain(0, 10, "a");
        JobId job = submit("R1", wide(1, null));
        assertThat(forecast(job).start()).isEqualTo(at(10));

        site.ask(SERVICE, new Request.CancelReservation("M2"));
        maintain(0, 20, "a");

        assertThat(forecast(job).start()).isNull();
    }

    @Test
    void aJobThatItsReservationNoLongerHoldsIsStranded() {
        reserve(0, 20, onA(0));
        JobId job = submit("R1", wide(1, null));
        assertThat(stranded(job)).isEmpty();

        site.scene.change(its -> its.fields = List.of(FieldSpec.wholeHost("b", "b")));

        assertThat(stranded(job)).contains(new Reason.Blocked(Reason.Obstacle.RESERVATION_TOO_SMALL, "R1"));
    }

    private WaitForecast forecast(JobId id) {
        return new PolicyPlanner()
                .explain(site.state(), site.now)
                .of(site.state().job(id).orElseThrow());
    }

    private Optional<Reason> stranded(JobId id) {
        return Admission.strandedBy(site.state(), site.state().job(id).orElseThrow());
    }

    private boolean hasRoomIn(String queue, Resources request) {
        JobId id = site.submit(ANN, queue, request, null).job();
        return id != null && verdict(id) instanceof Verdict.Open && place(id).isPresent();
    }

    /** On host a, which is then the only one. */
    private void declareScratch(long gigabytes) {
        site.scene.change(its -> {
            its.catalog = new Catalog(
                    List.of(new ResourceSpec("scratch", ResourceSpec.Unit.BYTES, null)), List.of(), List.of());
            its.fields = List.of(FieldSpec.wholeHost("a", "a")
                    .with(field -> field.resources = Amounts.NONE.with("scratch", gigabytes * GB)));
        });
    }

    private static Resources pooled(long memoryGigabytes, long scratchGigabytes) {
        Amounts amounts = Amounts.of(1, memoryGigabytes * GB, 0).with("scratch", scratchGigabytes * GB);
        return Resources.DEFAULT.withChunks(List.of(Chunk.of(1, 1).withAmounts(amounts)));
    }

    private void declareMatlab(long count) {
        site.scene.change(its -> its.catalog = new Catalog(
                List.of(new ResourceSpec("matlab", ResourceSpec.Unit.PIECES, count)), List.of(), List.of()));
    }

    private static Resources licensed(long count) {
        return wide(1, null).withSiteWide(Amounts.NONE.with("matlab", count));
    }

    private static Instant at(int minute) {
        return Instant.ofEpochSecond(60L * minute);
    }

    private static Resources wide(int processors, @Nullable Integer minutes) {
        Duration walltime = minutes == null ? null : Duration.ofMinutes(minutes);
        return Resources.of(List.of(Chunk.of(processors, 1)), Resources.Arrangement.FREE)
                .withWalltime(walltime);
    }

    private static Resources onA(long memory) {
        return Resources.DEFAULT
                .withChunks(List.of(new Chunk(1, Amounts.of(1, memory, 0), Chunk.Needs.NONE.withHost("a"), 1, 1)))
                .withWalltime(null);
    }

    private Answer reserve(int from, int to, Resources resources) {
        return site.ask(
                SERVICE,
                new Request.Reserve(null, at(from), at(to), new Request.Reserve.ForJobs(List.of("ann"), resources)));
    }

    private Answer maintain(int from, int to, String host) {
        return site.ask(
                SERVICE,
                new Request.Reserve(null, at(from), at(to), new Request.Reserve.ForMaintenance(List.of(host))));
    }

    private JobId submit(@Nullable String queue, Resources resources) {
        return requireNonNull(site.submit(ANN, queue, resources, null).job());
    }

    private static Reason refusal(Answer answer) {
        return answer.refusals().getFirst().reason();
    }

    private Reservation reservation(String id) {
        return site.state().agenda().reservation(id).orElseThrow();
    }

    private List<Slice> slicesOf(String id) {
        return reservation(id).slices();
    }

    private static List<String> places(List<Slice> slices) {
        return slices.stream()
                .flatMap(slice -> slice.processors().stream().map(processor -> slice.host() + processor))
                .sorted()
                .toList();
    }

    private Verdict verdict(JobId id) {
        return new Gates(site.state(), site.now).judge(site.state().job(id).orElseThrow());
    }

    private Wait whyNot(JobId id) {
        return ((Verdict.Closed) verdict(id)).why();
    }

    private Optional<List<Slice>> place(JobId id) {
        var open = (Verdict.Open) verdict(id);
        Room room = Room.now(site.state());
        room.take(Resources.DEFAULT, open.withheld());
        return room.place(site.state().job(id).orElseThrow().spec().resources(), open::allows);
    }

    private void start(JobId id) {
        site.commit(List.of(new Event.Started(new AttemptId(id, 1), place(id).orElseThrow(), "a")));
    }
}
