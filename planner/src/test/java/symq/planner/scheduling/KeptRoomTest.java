package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Yard.GRACE;
import static symq.planner.scheduling.Yard.NAP;
import static symq.planner.scheduling.Yard.PLAIN;
import static symq.planner.scheduling.Yard.SWEEP;
import static symq.planner.scheduling.Yard.URGENT;
import static symq.planner.scheduling.Yard.cpus;
import static symq.planner.scheduling.Yard.demand;
import static symq.planner.scheduling.Yard.lasting;
import static symq.planner.scheduling.Yard.yielding;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.dependency.Dependency;
import symq.model.event.Event;
import symq.model.job.ArraySpec;
import symq.model.job.Hold;
import symq.model.job.JobKind;
import symq.model.job.Preemption;
import symq.model.request.Request;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Resources;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.state.Draft;
import symq.planner.attempts.Settlement;
import symq.planner.rules.WaitReason;

/** Whether room is made at all, and what becomes of it before its job starts. */
class KeptRoomTest {
    @Test
    void roomIsMadeForOnlyOneJobOfARunOneSet() {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 2));
        yard.run(SWEEP, cpus(1));
        yard.run(SWEEP, cpus(1));
        JobId one = yard.submit(URGENT, lasting(1, 100), 50);
        JobId other = yard.submit(URGENT, lasting(1, 200), 50);
        yard.apply(List.of(
                new Event.Linked(one, List.of(new Dependency(Dependency.Kind.RUNONE, other, 0)), 0),
                new Event.Linked(other, List.of(new Dependency(Dependency.Kind.RUNONE, one, 0)), 0)));
        yard.settle();
        assertThat(yard.preempted()).hasSize(1);
    }

    @Test
    void anExclusiveJobClearsTheHostThatItsCapAllows() {
        var yard = new Yard(Policy.FAIR, Bench.host("small", 2), Bench.host("big", 8));
        yard.queues(Shared.capped(Shared.queue(URGENT, 10), null, 4), yielding(SWEEP, -10, Preemption.Manner.REQUEUE));
        yard.run(SWEEP, Bench.ask(Bench.on("small", 1)));
        yard.run(SWEEP, Bench.ask(Bench.on("small", 1)));
        yard.run(SWEEP, Bench.ask(Bench.on("big", 8)));
        JobId urgent =
                yard.submit(URGENT, Bench.ask(Resources.Arrangement.FREE, Resources.Sharing.EXCL, Chunk.of(1, 1)), 5);
        yard.seconds(100);
        assertThat(yard.starts).containsKey(urgent);
    }

    @Test
    void aLongerGraceThatIsUnderWayCountsAgainstAReservation() {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 2));
        yard.queues(
                Shared.queue(URGENT, 10),
                yielding(SWEEP, -10, Preemption.Manner.REQUEUE),
                Shared.queue("slow", -20)
                        .with(it -> it.givingWay =
                                new QueueSpec.GivingWay(Preemption.Manner.REQUEUE, Duration.ofMinutes(2))));
        yard.run("slow", lasting(1, 900));
        JobId sweep = yard.run(SWEEP, lasting(1, 900));
        yard.maintain("a", 1000, 2000);
        JobId first = yard.submit(URGENT, lasting(1, 10), 10);
        yard.settle();
        yard.ask(new Request.Delete(List.of(first), false));
        JobId urgent = yard.submit(URGENT, lasting(2, 950), 10);
        yard.seconds(200);
        assertThat(yard.starts.containsKey(urgent) || !yard.preempted().contains(sweep))
                .as("stopped in vain: %s", yard.preempted())
                .isTrue();
    }

    @Test
    void aJobAtItsOwnersLimitTakesOtherRoomToo() {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 2));
        yard.queues(
                Shared.queue(URGENT, 10).with(it -> it.perUser = new RunLimits(1, Caps.NONE)),
                Shared.queue(PLAIN, 0),
                yielding(SWEEP, -10, Preemption.Manner.REQUEUE));
        JobId plain = yard.run(PLAIN, cpus(1));
        yard.run(SWEEP, cpus(1));
        JobId urgent = yard.submit(URGENT, cpus(1), 5);
        yard.seconds(1);
        yard.end(plain, 0, false);
        assertThat(yard.runUntilStartOf(urgent)).isEqualTo(3);
    }

    @Test
    void roomIsKeptWhileAnotherHostJoins() {
        var yard = new Yard(Policy.EASY, Bench.host("a", 1));
        JobId victim = yard.run(SWEEP, cpus(1));
        JobId urgent = yard.submit(URGENT, cpus(1), 5);
        yard.seconds(1);
        yard.apply(
                List.of(new Event.HostEnrolled("login", "boot", Hardware.withoutLayout(8, Bench.GB, List.of()), null)));
        yard.runUntilStartOf(urgent);
        assertThat(yard.job(urgent).attempt().displaced()).containsExactly(victim);
    }

    @Test
    void anEarlierTaskThatTakesItsArraysTurnTakesTheRoomToo() {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 1));
        yard.queues(Shared.queue("top", 20), Shared.queue(URGENT, 10), yielding(SWEEP, -10, Preemption.Manner.REQUEUE));
        yard.run(SWEEP, cpus(1));
        JobId array = yard.submit(demand(URGENT, cpus(1)), 1, new ArraySpec(Indices.parse("1-2"), 1, false, true), 100);
        yard.ask(new Request.AddHolds(List.of(array.task(1)), List.of(Hold.USER)));
        yard.seconds(1);
        assertThat(yard.state().keptRooms()).containsOnlyKeys(array.task(2));
        JobId rival = yard.submit("top", cpus(1), 100);

        yard.ask(new Request.ReleaseHolds(List.of(array.task(1)), List.of(Hold.USER)));
        yard.seconds(1);
        assertThat(yard.state().keptRooms()).containsOnlyKeys(array.task(1));
        yard.runUntilStartOf(array.task(1));
        assertThat(yard.starts).doesNotContainKey(rival);
    }

    @Test
    void aUsersPreemptedTasksDoNotHideTheirUrgentJob() {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 100));
        yard.submit(demand(SWEEP, cpus(1)), 1, Shared.array(100, null), 1000);
        yard.seconds(1);
        for (int uid = 10; uid < 110; uid++) {
            yard.submit(demand(SWEEP, cpus(1)), uid, JobKind.SINGLE, 1000);
        }
        yard.runUntilStartOf(yard.submit(demand(URGENT, cpus(50)), 2, JobKind.SINGLE, 1000));
        JobId urgent = yard.submit(URGENT, cpus(1), 5);
        yard.seconds(20);
        assertThat(yard.starts.containsKey(urgent))
                .as("%s", yard.job(urgent).attempts() > 0 ? "" : yard.forecast(urgent))
                .isTrue();
    }

    @Test
    void aJobThatTakesOtherRoomIsSaidToBeStarting() {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 2));
        JobId plain = yard.run(PLAIN, cpus(1));
        yard.run(SWEEP, cpus(1));
        JobId urgent = yard.submit(URGENT, cpus(1), 5);
        yard.seconds(1);
        yard.end(plain, 0, false);
        assertThat(yard.plan().starts()).map(Plan.Start::job).contains(urgent);
        assertThat(yard.forecast(urgent).why().cause()).isInstanceOf(WaitReason.Starting.class);
    }

    @Test
    void aJobThatWillNotGoIsNotWaitedForForEver() {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 1), Bench.host("b", 1));
        JobId stuck = yard.run(PLAIN, cpus(1));
        yard.run(NAP, cpus(1));
        // Deleted, but its host cannot get rid of it.
        yard.ask(new Request.Delete(List.of(stuck), false));
        JobId urgent = yard.submit(URGENT, cpus(1), 5);
        yard.settle();
        yard.leap(Duration.ofDays(1));
        yard.settle();
        assertThat(yard.starts.containsKey(urgent))
                .as("kept: %s", yard.state().keptRooms())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSilentHostIsAwaitedThroughTheGraceAndItsJobIsThenSparedUnlessItHadHeard(boolean hadHeard) {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 1), Bench.host("b", 1));
        JobId older = yard.run(SWEEP, Bench.ask(Bench.on("a", 1)));
        JobId unheard = yard.run(SWEEP, cpus(1));
        yard.submit(URGENT, cpus(1), 5);
        yard.settle();
        yard.apply(List.of(new Event.ContactChanged("b", Host.Contact.SILENT, 1, Bench.NOW)));
        yard.leap(Duration.ofSeconds(GRACE + 9));
        yard.settle();
        assertThat(yard.preempted()).containsExactly(unheard);

        yard.leap(Duration.ofSeconds(1));
        yard.plan().actions().stream()
                .filter(Plan.ReleaseRoom.class::isInstance)
                .forEach(yard::commit);
        var draft = new Draft(yard.state());
        Settlement.settle(draft, unheard);
        yard.apply(draft.events());
        yard.settle();
        assertThat(yard.preempted()).containsExactly(unheard, older);
        assertThat(yard.job(unheard).attempt().inGrace()).isFalse();

        yard.apply(List.of(new Event.ContactChanged("b", Host.Contact.UP, 2, null)));
        yard.end(unheard, 0, hadHeard);
        assertThat(yard.job(unheard).preemptions()).hasSize(hadHeard ? 1 : 0);
        assertThat(yard.job(unheard).outcome() == null).isEqualTo(hadHeard);
    }

    /** Each hopeless kind passes every count, and fails only when it is placed. */
    @Test
    void jobsThatCanNeverHaveRoomMadeDoNotUseUpEveryPlan() {
        var yard = new Yard(
                Policy.EASY,
                IntStream.range(0, 100).mapToObj(i -> Bench.host("h" + i, 16)).toArray(FieldSpec[]::new));
        yard.run(PLAIN, Bench.ask(Bench.on("h0", 16)));
        yard.submit(demand(SWEEP, cpus(1)), 1, Shared.array(99 * 16, null), 1000);
        yard.seconds(1);
        IntStream.rangeClosed(1, 10).forEach(width -> yard.submit(URGENT, Bench.ask(Bench.on("h0", width)), 5));
        JobId urgent = yard.submit(URGENT, lasting(1, 1).confinedTo(Confinement.ANYWHERE.withHosts(List.of("h7"))), 1);
        yard.seconds(12 + GRACE);

        assertThat(yard.starts).containsKey(urgent);
    }
}
