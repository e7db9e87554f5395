package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Yard.GRACE;
import static symq.planner.scheduling.Yard.NAP;
import static symq.planner.scheduling.Yard.PLAIN;
import static symq.planner.scheduling.Yard.SWEEP;
import static symq.planner.scheduling.Yard.URGENT;
import static symq.planner.scheduling.Yard.cpus;
import static symq.planner.scheduling.Yard.demand;
import static symq.planner.scheduling.Yard.preemptible;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import symq.model.JobId;
import symq.model.dependency.Dependency;
import symq.model.event.Event;
import symq.model.job.Hold;
import symq.model.job.JobKind;
import symq.model.job.KeptRoom;
import symq.model.job.Preemption;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.job.WarningSignal;
import symq.model.outcome.Cause;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Setback;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.FieldSpec;
import symq.model.site.Host;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.planner.rules.Wait;
import symq.planner.rules.WaitReason;

class PreemptionTest {
    private static Yard oneHost(int processors) {
        return new Yard(Policy.FAIR, Bench.host("a", processors));
    }

    private static Resources hours(int processors, int hours) {
        return cpus(processors).withWalltime(Duration.ofHours(hours));
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void twoTasksOfASweepMakeWayForTwoGpusAndComeBackFirst(Policy policy) {
        var yard = new Yard(policy, Bench.gpuHost("a", 2, 1), Bench.gpuHost("b", 2, 1));
        JobId sweep = yard.submit(demand(SWEEP, Bench.ask(Bench.gpus(1, null))), 1, Shared.array(8, null), 100);
        JobId after = yard.submit(PLAIN, cpus(1), 1);
        yard.apply(List.of(new Event.Linked(after, List.of(new Dependency(Dependency.Kind.AFTEROK, sweep, 0)), 0)));
        yard.seconds(10);
        JobId urgent = yard.submit(URGENT, Bench.ask(Bench.gpus(2, null)), 20);

        assertThat(yard.runUntilStartOf(urgent)).isEqualTo(10 + GRACE);
        List<JobId> victims = yard.preempted();
        assertThat(victims).hasSize(2).isEqualTo(yard.job(urgent).attempt().displaced());
        assertThat(yard.job(victims.getFirst()).setbacks())
                .containsExactly(new Setback(
                        new Cause.Preempted(
                                new MadeWayFor.Job(urgent, urgent.number()), Duration.ofSeconds(10 + GRACE), false),
                        false));
        yard.seconds(21);
        assertThat(victims)
                .allMatch(task ->
                        yard.job(task).attempt() != null && yard.job(task).carriesOn());
        yard.runUntilStartOf(after);
        assertThat(yard.preempted()).isEqualTo(victims);
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void aPreemptedJobGoesBeforeAShorterAndAnOverdueOneOfAnotherUser(Policy policy) {
        var yard = new Yard(policy, Bench.host("a", 1));
        JobId preempted = yard.run(SWEEP, hours(1, 48));
        JobId other = yard.submit(demand(SWEEP, cpus(1).withWalltime(Duration.ofSeconds(5))), 2, JobKind.SINGLE, 5);
        yard.seconds(100);
        yard.runUntilStartOf(yard.submit(URGENT, cpus(1), 2));
        yard.seconds(3);

        assertThat(yard.job(preempted).attempts()).isEqualTo(2);
        assertThat(yard.starts).doesNotContainKey(other);
    }

    @Test
    void whatAWideJobWaitsForIsFilledOnlyByJobsThatLoseNothingByIt() {
        Yard yard = oneHost(5);
        JobId plain = yard.run(PLAIN, hours(1, 1));
        JobId wide = yard.submit(URGENT, hours(5, 1), 5);
        JobId doomed = yard.submit(SWEEP, hours(1, 48), 1000);
        JobId holdsMemory = yard.submit(
                NAP,
                Bench.ask(new Chunk(1, Amounts.of(1, Bench.GB, 0), Chunk.Needs.NONE, 1, 1))
                        .withWalltime(Duration.ofDays(2)),
                1000);
        JobId sleeps = yard.submit(NAP, hours(1, 48), 1000);
        JobId saves = yard.submit(SWEEP, hours(1, 47), 1000);
        var warning = new WarningSignal(Signals.USR1, Duration.ofSeconds(60), Recipients.SCRIPT);
        yard.apply(List.of(
                new Event.Altered(saves, yard.job(saves).spec().with(it -> it.warningSignal = warning), null, "u1")));
        yard.seconds(2);
        assertThat(yard.starts).containsOnlyKeys(plain, sleeps, saves);

        yard.end(plain, 0, false);
        assertThat(yard.runUntilStartOf(wide)).isEqualTo(3 + GRACE);
        assertThat(yard.starts).doesNotContainKeys(doomed, holdsMemory);
    }

    @Test
    void lentProcessorsAreTheLastChoice() {
        Yard yard = oneHost(2);
        JobId sleeper = yard.run(NAP, cpus(1));
        JobId plain = yard.run(PLAIN, cpus(1));
        JobId borrower = yard.run(PLAIN, cpus(1));
        yard.end(plain, 0, false);
        yard.end(borrower, 0, false);
        yard.run(PLAIN, cpus(1));

        assertThat(yard.preempted()).containsExactly(sleeper);
        assertThat(yard.job(sleeper).suspended()).isFalse();
    }

    @Test
    void nothingGivesWayUnlessItsQueueOrItsOwnerSaidSo() {
        Yard yard = oneHost(3);
        yard.run(PLAIN, cpus(1));
        yard.run(demand(SWEEP, cpus(1)).with(it -> it.rerunnable = false));
        yard.run(SWEEP, cpus(1));
        yard.submit(NAP, cpus(1), 5);
        yard.submit(URGENT, cpus(2), 5);
        yard.seconds(20);

        assertThat(yard.preempted()).isEmpty();
    }

    @Test
    void theFewestGoAndThenThoseThatLoseLeast() {
        Yard yard = oneHost(8);
        yard.run(SWEEP, cpus(3));
        yard.seconds(50);
        JobId younger = yard.run(SWEEP, cpus(3));
        yard.run(SWEEP, cpus(1));
        yard.run(SWEEP, cpus(1));
        yard.runUntilStartOf(yard.submit(URGENT, cpus(2), 5));

        assertThat(yard.preempted()).containsExactly(younger);
    }

    @Test
    void nobodyIsStoppedForRoomThatAWalltimeFreesWithinTheGrace() {
        Yard yard = oneHost(2);
        yard.queues(Shared.queue(URGENT, 10), Shared.queue(PLAIN, 0), patient(SWEEP));
        yard.run(SWEEP, cpus(1));
        yard.submit(PLAIN, Yard.lasting(1, 30), 30);
        yard.seconds(1);

        assertThat(yard.runUntilStartOf(yard.submit(URGENT, cpus(1), 5))).isEqualTo(31);
        assertThat(yard.preempted()).isEmpty();
    }

    @Test
    void ofTwoEqualJobsTheOneWithTheShorterGraceGoes() {
        Yard yard = oneHost(2);
        yard.queues(Shared.queue(URGENT, 10), Yard.yielding(SWEEP, -10, Preemption.Manner.REQUEUE), patient("patient"));
        JobId quick = yard.run(SWEEP, cpus(1));
        yard.run("patient", cpus(1));
        yard.runUntilStartOf(yard.submit(URGENT, cpus(1), 5));

        assertThat(yard.preempted()).containsExactly(quick);
    }

    private static QueueSpec patient(String name) {
        return Shared.queue(name, -10)
                .with(it -> it.givingWay = new QueueSpec.GivingWay(Preemption.Manner.REQUEUE, Duration.ofHours(1)));
    }

    @Test
    void anUrgentJobIsExpectedWhenThoseThatDoNotGiveWayHaveGone() {
        Yard yard = oneHost(2);
        yard.run(PLAIN, hours(1, 1));
        yard.run(SWEEP, hours(1, 10));

        assertThat(yard.forecast(yard.submit(URGENT, cpus(2), 5)).start()).isEqualTo(Bench.NOW.plusSeconds(3600));
    }

    @Test
    void theLowestQueueGoesFirstSoThatNoStopSetsOffAnother() {
        Yard yard = oneHost(4);
        yard.queues(
                Shared.queue(URGENT, 10),
                Yard.yielding(PLAIN, 0, Preemption.Manner.REQUEUE),
                Yard.yielding(SWEEP, -10, Preemption.Manner.REQUEUE));
        List<JobId> lowest = List.of(yard.run(SWEEP, cpus(1)), yard.run(SWEEP, cpus(1)));
        yard.run(PLAIN, cpus(2));
        yard.runUntilStartOf(yard.submit(URGENT, cpus(2), 5));

        assertThat(yard.preempted()).isEqualTo(lowest);
    }

    @Test
    void whatOneVictimFreesEarlyIsKeptFromEveryone() {
        Yard yard = oneHost(2);
        JobId quick = yard.run(SWEEP, cpus(1));
        JobId slow = yard.run(SWEEP, cpus(1));
        JobId urgent = yard.submit(URGENT, cpus(2), 5);
        yard.seconds(1);
        yard.end(quick, 0, true);
        JobId rival = yard.submit(demand(URGENT, cpus(1).withWalltime(Duration.ofSeconds(1))), 2, JobKind.SINGLE, 1);
        yard.seconds(1);

        assertThat(yard.forecast(urgent))
                .isEqualTo(new WaitForecast(
                        new Wait(new WaitReason.RoomBeingCleared(List.of(slow.on("lab")))),
                        Bench.NOW.plusSeconds(2 + GRACE)));
        assertThat(yard.runUntilStartOf(urgent)).isEqualTo(2 + GRACE).isLessThan(yard.runUntilStartOf(rival));
    }

    @Test
    void anUrgentArrayHasAllItsRoomAfterOneGrace() {
        Yard yard = oneHost(8);
        yard.run(SWEEP, cpus(4));
        JobId younger = yard.run(SWEEP, cpus(4));
        JobId array = yard.submit(demand(URGENT, cpus(1)), 1, Shared.array(6, 3), 50);
        yard.seconds(GRACE + 1);

        assertThat(yard.state().liveTasks(array)).hasSize(3);
        assertThat(yard.preempted()).containsExactly(younger);
    }

    @Test
    void aJobThatFindsOtherRoomDoesNotWaitOutTheGrace() {
        Yard yard = oneHost(2);
        JobId plain = yard.run(PLAIN, cpus(1));
        yard.run(SWEEP, cpus(1));
        JobId urgent = yard.submit(URGENT, cpus(1), 5);
        yard.seconds(1);
        yard.end(plain, 0, false);

        assertThat(yard.runUntilStartOf(urgent)).isEqualTo(3);
        assertThat(yard.state().keptRooms()).isEmpty();
    }

    @Test
    void roomIsReleasedWhenItsJobIsHeldOrAVictimsOtherHostFallsSilent() {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 2), Bench.host("b", 2));
        yard.run(SWEEP, Bench.ask(Bench.on("a", 1), Bench.on("b", 2)));
        JobId urgent = yard.submit(URGENT, Bench.ask(Bench.on("a", 2)), 5);
        yard.settle();
        assertThat(yard.state().keptRooms()).containsOnlyKeys(urgent);

        yard.ask(new Request.AddHolds(List.of(urgent), List.of(Hold.USER)));
        yard.settle();
        assertThat(yard.state().keptRooms()).isEmpty();

        yard.ask(new Request.ReleaseHolds(List.of(urgent), List.of(Hold.USER)));
        yard.apply(List.of(new Event.RoomKept(new KeptRoom(
                urgent,
                URGENT,
                List.of(new Slice(0, "a", "a", List.of(0, 1), Amounts.NONE, List.of(), false)),
                List.of(),
                Instant.EPOCH))));
        assertThat(yard.plan().actions()).isEmpty();
        yard.apply(List.of(new Event.ContactChanged("b", Host.Contact.SILENT, 1, Bench.NOW)));
        yard.settle();
        assertThat(yard.state().keptRooms()).isEmpty();
    }

    @Test
    void aLicenceIsTakenFromAJobThatIsQueuedAgainAndNeverFromOneThatIsSuspended() {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 8), Bench.host("b", 8));
        yard.run(NAP, Shared.ask(1, 2, 0));
        JobId holder = yard.run(SWEEP, Shared.ask(1, 2, 0));
        yard.run(SWEEP, cpus(1));
        JobId two = yard.submit(URGENT, Shared.ask(1, 2, 0), 5);
        assertThat(yard.runUntilStartOf(two)).isEqualTo(3 + GRACE);
        yard.seconds(10);
        yard.submit(URGENT, Shared.ask(1, 3, 0), 5);
        yard.seconds(10);

        assertThat(yard.preempted()).containsExactly(holder);
    }

    @Test
    void aSuspensionLendsProcessorsAtOnceAndGetsThemBackBeforeItsEquals() {
        var yard = new Yard(Policy.FAIR, Bench.gpuHost("a", 1, 1));
        JobId sleeper = yard.run(NAP, Bench.ask(new Chunk(1, Amounts.of(8, 4 * Bench.GB, 1), Chunk.Needs.NONE, 1, 1)));
        JobId wantsGpu = yard.submit(PLAIN, Bench.ask(Bench.gpus(1, null)), 5);
        yard.seconds(2);
        assertThat(yard.preempted()).isEmpty();
        yard.ask(new Request.Delete(List.of(wantsGpu), false));

        JobId equal = yard.submit(NAP, cpus(1), 5);
        JobId urgent = yard.submit(URGENT, cpus(2), 10);
        assertThat(yard.runUntilStartOf(urgent)).isEqualTo(3);
        assertThat(yard.job(sleeper).suspended()).isTrue();
        assertThat(yard.ask(new Request.Suspend(List.of(sleeper), false)).refusals())
                .map(Refusal::reason)
                .containsExactly(Reason.of(Rule.MAKING_WAY));
        yard.seconds(10);

        assertThat(yard.starts).doesNotContainKey(equal);
        assertThat(yard.job(sleeper).suspended()).isFalse();
        assertThat(yard.job(sleeper).attempt().lentFor()).hasSeconds(10);
    }

    @Test
    void aPreemptibleJobYieldsToAnyOtherAndPushesNoneAsideWhateverItsQueue() {
        Yard yard = oneHost(1);
        JobId offered = yard.run(preemptible(URGENT, cpus(1)));
        JobId low = yard.submit(SWEEP, cpus(1), 50);
        yard.runUntilStartOf(low);
        yard.seconds(30);

        assertThat(yard.preempted()).containsExactly(offered);
        assertThat(yard.job(low).attempt()).isNotNull();
    }

    @Test
    void aPreemptibleJobIsOutsideItsOwnersLimitsAndMakesWayUnderACap() {
        Yard yard = oneHost(8);
        yard.queues(
                Shared.capped(Shared.queue(PLAIN, 0), 3, null).with(it -> it.perUser = new RunLimits(1, Caps.NONE)));
        yard.run(preemptible(PLAIN, cpus(1)));
        yard.run(PLAIN, cpus(1));
        JobId youngest = yard.run(preemptible(PLAIN, cpus(1)));
        JobId barred = yard.submit(PLAIN, cpus(1), 5);
        yard.runUntilStartOf(yard.submit(demand(PLAIN, cpus(1)), 2, JobKind.SINGLE, 5));

        assertThat(yard.preempted()).containsExactly(youngest);
        assertThat(yard.starts).doesNotContainKey(barred);
    }

    @Test
    void aJobIsBookedForWhenThoseThatDoNotGiveWayHaveGone() {
        var yard = new Yard(Policy.EASY, Bench.host("a", 4));
        yard.run(SWEEP, hours(2, 48));
        yard.submit(PLAIN, cpus(1).withWalltime(Duration.ofSeconds(60)), 60);
        yard.seconds(1);
        JobId wide = yard.submit(URGENT, hours(4, 1), 5);
        JobId longer = yard.submit(URGENT, hours(1, 10), 500);
        JobId displacing = yard.submit(URGENT, hours(2, 10), 500);
        JobId brief = yard.submit(URGENT, cpus(2).withWalltime(Duration.ofSeconds(10)), 10);

        assertThat(yard.runUntilStartOf(brief)).isEqualTo(2 + GRACE);
        assertThat(yard.runUntilStartOf(wide)).isLessThanOrEqualTo(61 + GRACE);
        assertThat(yard.starts).doesNotContainKeys(longer, displacing);
    }

    @Test
    void nobodyIsStoppedForAJobThatAReservationWouldBarOnceTheGraceIsOver() {
        Yard yard = oneHost(1);
        yard.run(SWEEP, cpus(1).withWalltime(Duration.ofSeconds(100)));
        yard.maintain("a", 102, 200);
        yard.submit(URGENT, cpus(1).withWalltime(Duration.ofSeconds(99)), 5);
        yard.seconds(10);

        assertThat(yard.preempted()).isEmpty();
    }

    @Test
    void amongManyHostsTheCheapestIsFoundAlsoForAJobThatTakesItWhole() {
        var yard = new Yard(
                Policy.FAIR,
                IntStream.range(0, 40).mapToObj(i -> Bench.host("h" + i, 4)).toArray(FieldSpec[]::new));
        JobId pair = yard.run(SWEEP, Bench.ask(Bench.on("h17", 2)));
        JobId three = yard.run(SWEEP, Bench.ask(Bench.on("h23", 3)));
        yard.submit(demand(SWEEP, cpus(1)), 1, Shared.array(155, null), 1000);
        yard.seconds(1);
        yard.runUntilStartOf(yard.submit(URGENT, cpus(2), 1000));
        assertThat(yard.preempted()).containsExactly(pair);

        yard.runUntilStartOf(yard.submit(
                URGENT, Bench.ask(Resources.Arrangement.FREE, Resources.Sharing.EXCLHOST, Chunk.of(1, 1)), 1000));
        assertThat(yard.preempted()).hasSize(3).contains(three);

        yard.runUntilStartOf(yard.submit(URGENT, Bench.ask(Chunk.of(30, 3)), 1000));
        assertThat(yard.preempted()).hasSize(3 + 90);
    }

    @Test
    void aVeryWideJobOfUnequalChunksStopsOnlyThoseInItsWay() {
        var yard = new Yard(
                Policy.FAIR,
                IntStream.range(0, 40).mapToObj(i -> Bench.host("h" + i, 8)).toArray(FieldSpec[]::new));
        yard.submit(demand(SWEEP, cpus(1)), 1, Shared.array(320, null), 1000);
        yard.seconds(1);
        yard.runUntilStartOf(yard.submit(URGENT, Bench.ask(Chunk.of(1, 1), Chunk.of(30, 6)), 1000));

        assertThat(yard.preempted()).hasSize(1 + 30 * 6);
    }

    @Test
    void aJobThatEndedBeforeItsGraceCameHasFinishedAndOneThatAsksForARerunHasMadeWay() {
        Yard yard = oneHost(2);
        JobId done = yard.run(SWEEP, cpus(1));
        JobId asks = yard.run(SWEEP, cpus(1));
        yard.submit(URGENT, cpus(2), 5);
        yard.settle();
        yard.end(done, 3, false);
        assertThat(yard.ask(new Request.Rerun(List.of(asks), false)).refusals()).isEmpty();
        yard.pass();

        assertThat(yard.job(done).outcome().exitStatus()).isEqualTo(3);
        assertThat(yard.job(asks).preemptions()).hasSize(1);
        assertThat(yard.job(asks).reruns()).isZero();
    }

    @Test
    void aJobThatSavesItsWorkAndIsThenDeletedHasNotSucceeded() {
        Yard yard = oneHost(1);
        JobId job = yard.run(SWEEP, cpus(1));
        yard.submit(URGENT, cpus(1), 5);
        yard.settle();
        yard.ask(new Request.Delete(List.of(job), false));
        yard.end(job, 0, true);

        assertThat(yard.job(job).outcome().exitStatus()).isEqualTo(271);
    }

    @Test
    void aJobContinuesAfterItsWalltimeOrItsWarningAsOftenAsItAsked() {
        Yard yard = oneHost(2);
        List<JobId> jobs = List.of(yard.run(PLAIN, cpus(1)), yard.run(PLAIN, cpus(1)));
        jobs.forEach(id -> yard.apply(
                List.of(new Event.Altered(id, yard.job(id).spec().with(it -> it.continuations = 2), null, "u1"))));
        yard.end(jobs.getLast(), 1, false);
        JobId job = jobs.getFirst();
        yard.end(job, ExitStatus.OVER_WALLTIME, false);
        yard.seconds(1);
        yard.end(job, 0, true);
        yard.seconds(1);
        assertThat(yard.job(job).carriesOn()).isTrue();
        yard.end(job, 0, true);

        assertThat(yard.job(jobs.getLast()).attempts()).isOne();
        assertThat(yard.job(job).attempts()).isEqualTo(3);
        assertThat(yard.job(job).outcome().causes()).containsExactly(new Cause.NoContinuationsLeft());
        assertThat(yard.job(job).outcome().exitStatus()).isEqualTo(ExitStatus.OVER_WALLTIME);
    }
}
