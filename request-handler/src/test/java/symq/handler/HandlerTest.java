package symq.handler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static symq.handler.HandlerFixtures.HOST;
import static symq.handler.HandlerFixtures.attempt;
import static symq.handler.HandlerFixtures.preempted;
import static symq.handler.HandlerFixtures.slice;
import static symq.model.orders.Orders.Intent.KILL;
import static symq.model.orders.Orders.Intent.RESERVE;
import static symq.model.orders.Orders.Intent.RUN;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.Position;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.job.JobSpec;
import symq.model.job.PayloadRef;
import symq.model.orders.Orders;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Site;
import symq.spool.hosts.HostMailbox;
import symq.spool.hosts.Permit;
import symq.spool.store.DamagedFileException;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

class HandlerTest {
    private static final String US = FakeWorkplace.INCARNATION;
    private static final Duration KILL_DELAY = Duration.ofSeconds(3);
    private static final Duration GRACE = Duration.ofMinutes(2);
    private static final PartEnd EXITED = new PartEnd.Exited(3, Usage.NONE, 7, null);
    private static final Report.Progress RELEASED = new Report.Ended(new PartEnd.Released(Usage.NONE));
    private static final Payload PAYLOAD =
            new Payload(new Payload.Command(List.of("true")), null, Map.of(), List.of(), null);

    private final FakeWorkplace workplace = new FakeWorkplace();
    private final List<Report> reports = new ArrayList<>();
    private Orders orders;
    private long knownBeat;
    private Supplier<Optional<Payload>> payload = () -> Optional.of(PAYLOAD);
    private boolean spoolDown;
    private Permit permit;
    private int permits;
    private Duration elapsed = Duration.ZERO;
    private Handler handler;

    private final class Mailbox implements HostMailbox {
        @Override
        public Optional<Orders> ordersAfter(Position obeyed) {
            failIfDown();
            return Optional.ofNullable(orders)
                    .filter(standing -> standing.asOf().isAfter(obeyed));
        }

        @Override
        public Optional<Report> report() {
            failIfDown();
            return reports.reversed().stream().findFirst();
        }

        @Override
        public void publish(Report report) {
            failIfDown();
            reports.add(report);
        }

        @Override
        public Optional<Payload> payload(PayloadRef ref) {
            failIfDown();
            return payload.get();
        }

        @Override
        public Optional<Permit> findPermit(String incarnation) {
            failIfDown();
            return Optional.ofNullable(permit);
        }

        @Override
        public void issuePermit(String incarnation, boolean withdrawn) {
            failIfDown();
            permit = new Permit("p" + ++permits, withdrawn ? new Permit.Withdrawal(Position.NONE, "") : null);
        }

        @Override
        public Optional<Permit> renewPermit(String incarnation, Permit from) {
            failIfDown();
            if (!from.equals(permit)) {
                return Optional.empty();
            }
            permit = new Permit("p" + ++permits, null);
            return Optional.of(permit);
        }

        private void failIfDown() {
            if (spoolDown) {
                throw new SpoolException("down");
            }
        }
    }

    private final class Time implements Ticker {
        @Override
        public Instant now() {
            return Instant.EPOCH;
        }

        @Override
        public Duration elapsed() {
            return elapsed;
        }

        @Override
        public void pause(Duration length) {
            elapsed = elapsed.plus(length);
        }
    }

    @BeforeEach
    void restart() {
        workplace.run++;
        var daemon = new Pulse.DaemonId(HOST, "boot", 1, 0);
        handler = new Handler(new Mailbox(), workplace, new Time(), daemon, Hardware.withoutLayout(4, 0, List.of()));
    }

    @Test
    void startsOnceAndKeepsTheEndUntilTheOrdersDropIt() {
        obey(1, order(1, RUN, 0));
        assertThat(progress(1)).contains(new Report.Running(7, Usage.NONE));
        assertThat(handler.idle()).isFalse();
        end(1);
        restart();
        obey(2, order(1, KILL, 0));
        assertThat(progress(1)).contains(new Report.Ended(EXITED));
        assertThat(handler.idle()).isTrue();

        obey(3);
        letReportsCatchUp();
        assertThat(reports.getLast().attempts()).isEmpty();
        assertThat(workplace.known).isEmpty();
        assertThat(workplace.started).containsExactly(attempt(1));
    }

    @Test
    void renamesItsPermitBeforeEachStartAndReportsTheNewName() {
        obey(1);
        String idle = reports.getLast().permit();
        assertThat(idle).isEqualTo(permit.name());
        obey(2, order(1, RUN, 0));
        letReportsCatchUp();
        assertThat(reports.getLast().permit()).isEqualTo(permit.name()).isNotEqualTo(idle);
    }

    @Test
    void aBurstOfStartsRenamesThePermitOnceAndNoReportNamesItMeanwhile() {
        obey(1);
        int renames = permits;
        int earlier = reports.size();
        for (int job = 1; job <= 5; job++) {
            obey(1 + job, order(job, RUN, 0));
            elapsed = elapsed.plusMillis(20);
            end(job);
            assertThat(progress(job)).contains(new Report.Ended(EXITED));
        }
        assertThat(permits).isEqualTo(renames + 1);
        assertThat(reports.subList(earlier, reports.size()))
                .as("one for each end")
                .hasSize(5)
                .allMatch(report -> report.permit() == null);

        letReportsCatchUp();
        assertThat(reports.getLast().permit()).isEqualTo(permit.name());
    }

    @Test
    void aHandlerThatStopsNamesItsPermitAtOnce() {
        obey(1, order(1, RUN, 0));
        handler.beginStop(false);
        handler.step();
        assertThat(reports.getLast().permit()).isEqualTo(permit.name());
    }

    @Test
    void startsNothingThatWasOrderedWhenItsPermitWasWithdrawn() {
        obey(1);
        permit = new Permit(permit.name(), new Permit.Withdrawal(new Position(1, 3), "id"));
        obey(2, order(1, RUN, 0));
        assertThat(progress(1)).isEmpty();
        restart();
        obey(3, order(1, RUN, 0), order(2, RUN, 1));
        assertThat(List.of(progress(1), progress(2))).containsOnly(Optional.of(RELEASED));

        obey(4, order(3, RUN, 0));
        assertThat(workplace.started).containsExactly(attempt(3));
    }

    @Test
    void takesAPermitThatHasVanishedForWithdrawn() {
        obey(1);
        permit = null;
        obey(2, order(1, RUN, 0));
        assertThat(progress(1)).contains(RELEASED);
        assertThat(workplace.started).isEmpty();
    }

    @Test
    void reportsTroubleFromAFailedLaunchUntilItHasPassed() {
        obey(1, order(1, RUN, 0));
        workplace.trouble = "the disk is full";
        workplace.known.put(attempt(1), new Workplace.Over(new PartEnd.LaunchFailed("no space", PartEnd.Fault.HOST)));
        handler.step();
        obey(2);
        assertThat(reports.getLast().trouble()).isEqualTo("the disk is full");
        workplace.trouble = null;
        handler.step();
        assertThat(reports.getLast().trouble()).isNull();
    }

    @Test
    void afterARestartIgnoresOlderOrdersAndTouchesNothingUntilItsOwnAppear() {
        obey(5, order(1, RUN, 0), order(2, RUN, 1));
        Orders own = orders;
        end(2);
        restart();
        obey(4, order(3, RUN, 2));
        assertThat(workplace.known).containsOnlyKeys(attempt(1), attempt(2));
        assertThat(workplace.killed).isEmpty();
        assertThat(reports.getLast().obeyed()).isEqualTo(Position.NONE);
        assertThat(progress(2)).contains(new Report.Ended(EXITED));

        orders = own;
        handler.step();
        assertThat(reports.getLast().obeyed()).isEqualTo(own.asOf());
    }

    @Test
    void doesNotActOnOrdersThatItCannotRecord() {
        workplace.full = true;
        assertThatThrownBy(() -> obey(1, order(1, RUN, 0))).isInstanceOf(WorkplaceException.class);
        assertThat(workplace.started).isEmpty();
        workplace.full = false;
        handler.step();
        assertThat(workplace.started).containsExactly(attempt(1));
    }

    @Test
    void reportsAnotherIncarnationsAttemptLost() {
        obey(1, order(1, "before", RUN, List.of(slice(0, HOST, List.of(0))), List.of()));
        assertThat(endOf(1)).isInstanceOf(PartEnd.Lost.class);
        assertThat(workplace.started).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"RESERVE", "RUN"})
    void reusesAProcessorOnlyOnceItIsEmpty(Orders.Intent intent) {
        obey(1, order(1, RUN, 0));
        obey(2, order(2, intent, 0), order(3, RESERVE, 1));
        assertThat(workplace.killed).containsExactly(Map.entry(attempt(1), KILL_DELAY));
        assertThat(progress(2)).isEmpty();
        assertThat(progress(3)).contains(new Report.Holding(Usage.NONE));

        end(1);
        letReportsCatchUp();
        assertThat(progress(2)).containsInstanceOf(intent == RUN ? Report.Running.class : Report.Holding.class);
        assertThat(workplace.known).doesNotContainKey(attempt(1));
    }

    @Test
    void reusesMemoryOnlyOnceTheJobThatWasGivenUpHasGone() {
        obey(1, order(1, RUN, 0));
        var withMemory = new Slice(0, HOST, HOST, List.of(1), Amounts.of(0, 1 << 30, 0), List.of(), false);
        obey(2, order(2, US, RUN, List.of(withMemory), List.of()), order(3, RUN, 2));
        assertThat(workplace.started).containsExactly(attempt(1), attempt(3));

        end(1);
        assertThat(workplace.started).contains(attempt(2));
    }

    @Test
    void waitsForAGpuSlotButNotForAnotherHostsProcessor() {
        var gpu = new Slice.GpuSlot(0, 0);
        obey(1, order(1, US, RUN, List.of(slice(0, HOST, List.of(0), gpu)), List.of()));
        obey(
                2,
                order(2, US, RUN, List.of(slice(0, HOST, List.of(1), gpu)), List.of()),
                order(3, US, RUN, List.of(slice(0, HOST, List.of(2)), slice(1, "beta", List.of(0))), List.of()));
        assertThat(workplace.started).containsExactly(attempt(1), attempt(3));
    }

    @Test
    void fencesAnAttemptKilledBeforeItStarted() {
        obey(1, order(1, KILL, 0));
        restart();
        obey(2, order(1, RUN, 0));
        assertThat(progress(1)).contains(RELEASED);
        assertThat(workplace.started).isEmpty();
    }

    @Test
    void passesSignalsOnAndKills() {
        List<Slice> slices = List.of(slice(0, HOST, List.of(0)));
        obey(1, order(1, US, RUN, slices, List.of(10)));
        assertThat(workplace.delivered).containsExactly(10);
        obey(2, order(1, US, KILL, slices, List.of(10, 12)));
        assertThat(workplace.delivered).containsExactly(10, 12);
        assertThat(workplace.killed).containsOnlyKeys(attempt(1));
    }

    @Test
    void disownsOnlyAnAttemptThatTheOrdersHaveDropped() {
        obey(1, order(1, RUN, 0), order(2, RUN, 1));
        obey(2, order(1, KILL, 0));
        assertThat(workplace.killed).containsOnlyKeys(attempt(1), attempt(2));
        assertThat(workplace.disowned).containsExactly(attempt(2));
    }

    @Test
    void givesUpOnAMissingPayloadOnlyAfterTheTimeoutInSuccessfulReads() {
        payload = Optional::empty;
        obey(1, order(1, RUN, 0));
        stepForSeconds(5);
        spoolDown = true;
        assertThatThrownBy(() -> stepForSeconds(1)).isInstanceOf(SpoolException.class);
        elapsed = elapsed.plusHours(1);
        spoolDown = false;
        stepForSeconds(5);
        assertThat(progress(1)).isEmpty();

        stepForSeconds(1);
        payload = () -> Optional.of(PAYLOAD);
        handler.step();
        assertThat(endOf(1))
                .isInstanceOfSatisfying(
                        PartEnd.LaunchFailed.class,
                        end -> assertThat(end.fault() == PartEnd.Fault.HOST).isTrue());
        assertThat(workplace.started).isEmpty();
    }

    @Test
    void aStallDoesNotCondemnALatePayload() {
        payload = Optional::empty;
        obey(1, order(1, RUN, 0));
        elapsed = elapsed.plusHours(1);
        handler.step();
        payload = () -> Optional.of(PAYLOAD);
        handler.step();
        assertThat(workplace.started).containsExactly(attempt(1));
    }

    @Test
    void readsAnArraysPayloadOnceWhileTheHostIsBusy() {
        var reads = new AtomicInteger();
        payload = () -> {
            reads.incrementAndGet();
            return Optional.of(PAYLOAD);
        };
        obey(1, task(1, 0), task(1, 1));
        obey(2, task(1, 2));
        assertThat(reads).hasValue(1);
        obey(3, task(2, 3));
        assertThat(reads).hasValue(2);
        obey(4);
        obey(5, task(2, 4));
        assertThat(reads).hasValue(3);
        assertThat(workplace.started).hasSize(5);
    }

    @Test
    void aDamagedPayloadIsTheJobsFault() {
        payload = () -> {
            throw new DamagedFileException("bad digest");
        };
        obey(1, order(1, RUN, 0));
        assertThat(endOf(1)).isEqualTo(new PartEnd.LaunchFailed("bad digest; submit the job again", PartEnd.Fault.JOB));
    }

    @Test
    void goesOnLocallyWhileTheSpoolIsDown() {
        obey(1, order(1, RUN, 0));
        spoolDown = true;
        handler.beginStop(true);
        assertThatThrownBy(handler::step).hasMessage("down");
        assertThat(workplace.killed).containsOnlyKeys(attempt(1));
        assertThatThrownBy(() -> end(1)).hasMessage("down");

        spoolDown = false;
        handler.step();
        assertThat(endOf(1)).isEqualTo(EXITED);
    }

    @Test
    void publishesNewsAtOnceAndUsageWithTheHeartbeat() {
        obey(1, order(1, RUN, 0));
        var usage = new Usage(Duration.ofSeconds(1), Duration.ZERO, 1, 1);
        workplace.known.put(attempt(1), new Workplace.Live(new Claim(List.of(0), List.of()), 7, usage, false));
        assertThat(handler.step()).isFalse();
        assertThat(reports).hasSize(1);
        stepForSeconds(1);
        assertThat(progress(1)).contains(new Report.Running(7, usage));
    }

    @Test
    void theBeatPassesTheLedgersEvenIfAPowerLossTookThatReport() {
        knownBeat = 7L << Integer.SIZE;
        obey(1);
        stepForSeconds(1);
        assertThat(reports.getLast().pulse().beat()).isGreaterThan(knownBeat);
    }

    @Test
    void theBeatRisesAcrossRestartsAndReboots() {
        stepForSeconds(2);
        restart();
        stepForSeconds(2);
        workplace.run = 0;
        restart();
        stepForSeconds(2);
        assertThat(reports.stream().map(report -> report.pulse().beat()))
                .hasSize(6)
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void aPlainStopLeavesJobsRunning() {
        obey(1, order(1, RUN, 0));
        handler.beginStop(false);
        handler.step();
        assertThat(reports.getLast().pulse().stopped()).isTrue();
        assertThat(handler.stopAcknowledged()).isFalse();
        obey(2, US, true, order(1, RUN, 0));
        assertThat(handler.stopAcknowledged()).isTrue();
        assertThat(workplace.killed).isEmpty();
    }

    @Test
    void aPredecessorsStopDoesNotAcknowledgeOurs() {
        obey(1, "before", true);
        handler.beginStop(false);
        handler.step();
        assertThat(handler.stopAcknowledged()).isFalse();
        obey(2, US, true);
        assertThat(handler.stopAcknowledged()).isTrue();
    }

    @Test
    void aKillingStopAlsoEndsWhatIsOrderedLater() {
        obey(1, order(1, RUN, 0));
        handler.beginStop(true);
        obey(2, US, true, order(1, RUN, 0), order(2, RUN, 1), order(3, RESERVE, 2));
        assertThat(workplace.killed).containsOnlyKeys(attempt(1));
        assertThat(progress(2)).contains(RELEASED);
        assertThat(progress(3)).contains(RELEASED);
        assertThat(handler.stopAcknowledged()).isFalse();
        end(1);
        obey(3, US, true);
        assertThat(handler.stopAcknowledged()).isTrue();
    }

    @Test
    void fallsSilentWhenAnotherMachineTakesItsName() {
        obey(1, "before", false);
        assertThat(handler.enrolled()).isFalse();
        assertThat(handler.superseded()).isFalse();
        obey(2, order(1, RUN, 0));
        assertThat(handler.enrolled()).isTrue();

        reports.clear();
        obey(3, "rival", false, order(1, RUN, 0), order(2, RUN, 1));
        stepForSeconds(3);
        assertThat(handler.superseded()).isTrue();
        assertThat(reports).isEmpty();
        assertThat(workplace.killed).containsOnlyKeys(attempt(1));
        assertThat(workplace.started).containsExactly(attempt(1));
    }

    @Test
    void aGraceGoesToWhatRunsAndFencesWhatHasNotBegun() {
        obey(1, order(1, RUN, 0), order(4, RUN, 3));
        obey(
                2,
                preempted(order(1, RUN, 0), GRACE),
                preempted(order(2, RUN, 1), GRACE),
                preempted(order(3, RESERVE, 2), GRACE),
                preempted(order(4, KILL, 3), GRACE));

        assertThat(workplace.graces).containsOnly(Map.entry(attempt(1), GRACE), Map.entry(attempt(4), GRACE));
        assertThat(workplace.killed).containsOnlyKeys(attempt(4));
        assertThat(progress(2)).contains(RELEASED);
        assertThat(progress(3)).contains(new Report.Holding(Usage.NONE));
    }

    @ParameterizedTest
    @EnumSource(names = {"RUN", "RESERVE"})
    void aBorrowerWaitsUntilTheLenderStandsStill(Orders.Intent intent) {
        obey(1, order(1, RUN, 0));
        obey(2, preempted(order(1, RUN, 0), null), order(2, intent, 0));
        assertThat(workplace.pauses).containsEntry(attempt(1), Terms.Pause.LENDING);
        assertThat(progress(2)).isEmpty();

        workplace.setLending(attempt(1), true);
        stepForSeconds(20);
        assertThat(progress(2)).isPresent();
    }

    @Test
    void aLenderKeepsItsGpu() {
        List<Slice> withGpu = List.of(slice(0, HOST, List.of(0), new Slice.GpuSlot(0, 0)));
        obey(1, order(1, US, RUN, withGpu, List.of()));
        workplace.setLending(attempt(1), true);
        obey(2, preempted(order(1, US, RUN, withGpu, List.of()), null), order(2, US, RUN, withGpu, List.of()));

        assertThat(workplace.started).containsExactly(attempt(1));
    }

    @Test
    void aLenderGoesOnOnlyOnceItsBorrowerIsGone() {
        lendFirstToSecond();

        obey(3, order(1, RUN, 0));
        assertThat(workplace.pauses).containsEntry(attempt(1), Terms.Pause.LENDING);

        end(2);
        assertThat(workplace.pauses).containsEntry(attempt(1), Terms.Pause.NONE);
    }

    @Test
    void aBorrowerRunsOnWhileItsLenderIsKilled() {
        lendFirstToSecond();

        obey(3, preempted(order(1, KILL, 0), null), order(2, RUN, 0));

        assertThat(workplace.killed).containsOnlyKeys(attempt(1));
        assertThat(workplace.pauses).containsEntry(attempt(2), Terms.Pause.NONE);
    }

    @Test
    void aLenderThatHasNotBegunWaitsToBeResumed() {
        obey(1, preempted(order(1, RUN, 0), null), order(2, RUN, 0));
        assertThat(workplace.started).containsExactly(attempt(2));

        end(2);
        obey(2, order(1, RUN, 0));
        assertThat(workplace.started).containsExactly(attempt(2), attempt(1));
    }

    private void lendFirstToSecond() {
        obey(1, order(1, RUN, 0));
        workplace.setLending(attempt(1), true);
        obey(2, preempted(order(1, RUN, 0), null), order(2, RUN, 0));
        assertThat(workplace.started).containsExactly(attempt(1), attempt(2));
    }

    private void obey(long number, Orders.Order... listed) {
        obey(number, US, false, listed);
    }

    private void obey(long number, String incarnation, boolean stopped, Orders.Order... listed) {
        Site.Settings settings = HandlerFixtures.settings(false, KILL_DELAY);
        orders = new Orders(
                new Position(1, number),
                incarnation,
                "lab",
                settings,
                4,
                List.of(),
                stopped,
                List.of(listed),
                false,
                knownBeat);
        handler.step();
    }

    private static Orders.Order order(long job, Orders.Intent intent, int processor) {
        return order(job, US, intent, List.of(slice(0, HOST, List.of(processor))), List.of());
    }

    private static Orders.Order order(
            long job, String incarnation, Orders.Intent intent, List<Slice> slices, List<Integer> signals) {
        JobSpec spec = HandlerFixtures.spec(Resources.DEFAULT, HandlerFixtures.DISCARD);
        var ref = new PayloadRef(0, "key", "digest");
        return new Orders.Order(
                attempt(job),
                incarnation,
                intent,
                HandlerFixtures.OWNER,
                spec,
                ref,
                slices,
                signals,
                null,
                null,
                null,
                null,
                false);
    }

    /** On the processor with the number of its index. */
    private static Orders.Order task(long array, int index) {
        JobSpec spec = HandlerFixtures.spec(Resources.DEFAULT, HandlerFixtures.DISCARD);
        return new Orders.Order(
                new AttemptId(new JobId(array, index), 1),
                US,
                RUN,
                HandlerFixtures.OWNER,
                spec,
                new PayloadRef(array, "key", "digest"),
                List.of(slice(0, HOST, List.of(index))),
                List.of(),
                null,
                null,
                null,
                null,
                false);
    }

    private void end(long job) {
        workplace.known.put(attempt(job), new Workplace.Over(EXITED));
        handler.step();
    }

    private void stepForSeconds(int seconds) {
        for (int second = 0; second < seconds; second++) {
            elapsed = elapsed.plusSeconds(1);
            handler.step();
        }
    }

    private Optional<Report.Progress> progress(long job) {
        return reports.getLast().progressOf(attempt(job));
    }

    private PartEnd endOf(long job) {
        return ((Report.Ended) progress(job).orElseThrow()).end();
    }

    /** Steps when the handler asks to, until only a heartbeat is due. */
    private void letReportsCatchUp() {
        while (handler.untilNextBeat().compareTo(PermitHolder.KEPT_BACK) <= 0) {
            elapsed = elapsed.plus(handler.untilNextBeat());
            handler.step();
        }
    }
}
