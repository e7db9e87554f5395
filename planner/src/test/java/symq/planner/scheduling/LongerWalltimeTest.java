package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import symq.model.JobId;
import symq.model.User;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.job.WarningSignal;
import symq.model.request.Alteration;
import symq.model.request.Change;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Confinement;
import symq.model.resource.Slice;
import symq.model.site.Budget;
import symq.model.site.CalendarRule;
import symq.model.site.JobLimits;
import symq.model.site.Mode;
import symq.model.site.Policy;
import symq.model.site.RunLimits;
import symq.model.state.Decision;
import symq.planner.admission.Admission;

/** What an owner, who is no operator, may change of a running job. */
class LongerWalltimeTest {
    private final Yard yard = new Yard(Policy.EASY, Bench.host("a", 4), Bench.host("b", 2));
    private JobId job;

    @BeforeEach
    void run() {
        yard.bench.apply(new Event.Founded(new User(99, "service"), true, PolicyPlanner.LEARNING));
        job = yard.run(Yard.PLAIN, Yard.lasting(1, 100));
    }

    @Test
    void upToTheQueuesLimit() {
        yard.queues(
                Shared.queue(Yard.PLAIN, 0).with(it -> it.perJob = new JobLimits(Caps.NONE, Duration.ofSeconds(500))));

        assertThat(lengthen(501)).singleElement().isInstanceOf(Reason.OverWalltime.class);
        assertThat(lengthen(500)).isEmpty();
        assertThat(yard.job(job).spec().resources().walltime()).hasSeconds(500);
    }

    @Test
    void notPastTheStartThatABookingAssures() {
        yard.run(Yard.PLAIN, Yard.lasting(3, 300));
        JobId wide = yard.submit(Yard.PLAIN, Yard.lasting(4, 10), 10);

        assertThat(lengthen(300)).as("it ends before the other").isEmpty();
        assertThat(lengthen(302))
                .containsExactly(new Reason.Blocked(
                        Reason.Obstacle.LONGER_DELAYS_JOB,
                        wide.on(yard.state().site().name())));
        assertThat(yard.ask(alter(new Change.Walltime(Duration.ofSeconds(302)))).refusals())
                .as("an operator may")
                .isEmpty();
    }

    @Test
    void aBookingOnAnotherHostIsNoObstacle() {
        yard.run(Yard.PLAIN, Bench.ask(Bench.on("b", 2)).withWalltime(Duration.ofSeconds(50)));
        yard.submit(Yard.PLAIN, Bench.ask(Bench.on("b", 2)), 10);

        assertThat(lengthen(5000)).isEmpty();
    }

    @Test
    void notPastTheStartOfAJobThatWaitsForItsLicences() {
        job = yard.run(Yard.PLAIN, Yard.lasting(1, 100).withSiteWide(Amounts.NONE.with(Shared.MATLAB, 3)));
        yard.submit(Yard.PLAIN, Yard.cpus(1).withSiteWide(Amounts.NONE.with(Shared.MATLAB, 2)), 10);

        assertThat(obstacles(101)).containsExactly(Reason.Obstacle.LONGER_DELAYS_JOB);
    }

    @Test
    void notIntoMaintenanceOfItsHost() {
        yard.maintain("b", 150, 900);
        yard.maintain("a", 400, 900);

        assertThat(lengthen(400)).isEmpty();
        assertThat(obstacles(401)).containsExactly(Reason.Obstacle.LONGER_MEETS_RESERVATION);
    }

    @Test
    void besideAReservationButNotIntoIt() {
        reserve(3, 200);
        assertThat(lengthen(250)).isEmpty();

        reserve(4, 600);
        assertThat(obstacles(601)).containsExactly(Reason.Obstacle.LONGER_MEETS_RESERVATION);
    }

    @Test
    void withinItsBudget() {
        yard.bench.changeSite(site -> site.budgets = List.of(new Budget(
                new Budget.Account(Budget.Kind.USER, "u1", Budget.Period.DAY), Map.of(Amounts.PROCESSORS, 1.0))));

        assertThat(obstacles(3601)).containsExactly(Reason.Obstacle.LONGER_OVER_BUDGET);
        assertThat(lengthen(3600)).isEmpty();
    }

    @Test
    void notIntoAModeThatIsClosed() {
        yard.bench.changeSite(site -> {
            site.modes = List.of(new Mode(
                    "class", null, 0, List.of(), true, false, new JobLimits(Caps.NONE, null), RunLimits.NONE, false));
            site.timezone = "UTC";
            site.calendar = List.of(
                    new CalendarRule("class", null, null, "10:00-18:00", List.of(), List.of(), List.of(), List.of()));
        });

        assertThat(lengthen(3600)).isEmpty();
        assertThat(lengthen(3601)).singleElement().isInstanceOf(Reason.Barred.class);
    }

    @Test
    void notOnceAJobThatContinuesHasBeenWarned() {
        job = yard.submit(
                Yard.PLAIN, Yard.lasting(1, 100).confinedTo(Confinement.ANYWHERE.withHosts(List.of("b"))), 1000);
        assertThat(asOwner(
                        new Change.Continuations(1),
                        new Change.Warning(new WarningSignal(Signals.USR1, Duration.ofSeconds(90), Recipients.SCRIPT))))
                .isEmpty();
        yard.settle();
        assertThat(lengthen(110)).isEmpty();

        IntStream.range(0, 21).forEach(_ -> yard.pass());
        assertThat(lengthen(500)).containsExactly(Reason.of(Rule.WARNED_TO_CONTINUE));
    }

    @Test
    void aSlipOfUnitsDoesNotEndALongRun() {
        job = yard.submit(Yard.PLAIN, Yard.lasting(1, 5000), 4000);
        yard.settle();
        IntStream.range(0, 400).forEach(_ -> yard.pass());

        assertThat(lengthen(24)).containsExactly(Reason.of(Rule.WALLTIME_USED_UP));
        assertThat(lengthen(500)).isEmpty();
    }

    @Test
    void mailCanBeAskedForButNotMoreProcessorTime() {
        assertThat(asOwner(
                        new Change.MailOn(List.of(Labels.MailOccasion.END)),
                        new Change.Labelled(Label.MAIL_TO, "ann@example.org")))
                .isEmpty();
        assertThat(yard.job(job).spec().labels().mailOn()).containsExactly(Labels.MailOccasion.END);

        assertThat(asOwner(new Change.CpuTime(Duration.ofSeconds(5)))).isEmpty();
        assertThat(asOwner(new Change.CpuTime(Duration.ofSeconds(6))))
                .containsExactly(Reason.of(Rule.OPERATORS_RAISE_LIMITS));
    }

    private void reserve(int processors, long from) {
        Instant start = Bench.NOW.plusSeconds(from);
        var slice = new Slice(
                0, "a", "a", IntStream.range(4 - processors, 4).boxed().toList(), Amounts.NONE, List.of(), false);
        yard.apply(List.of(new Event.Booked(new Reservation(
                yard.state().agenda().lastReservation() + 1,
                null,
                yard.state().owner(),
                start,
                start.plusSeconds(100),
                new Reservation.ForJobs(List.of(), Yard.cpus(processors), List.of(slice))))));
    }

    private List<Reason.Obstacle> obstacles(long seconds) {
        return lengthen(seconds).stream()
                .map(reason -> ((Reason.Blocked) reason).obstacle())
                .toList();
    }

    private List<Reason> lengthen(long seconds) {
        return asOwner(new Change.Walltime(Duration.ofSeconds(seconds)));
    }

    private List<Reason> asOwner(Change... changes) {
        Decision decision = Admission.decide(yard.state(), yard.job(job).owner(), alter(changes));
        yard.apply(decision.events());
        return decision.answer().refusals().stream().map(Refusal::reason).toList();
    }

    private Request alter(Change... changes) {
        return new Request.Alter(List.of(job), new Alteration(List.of(changes)));
    }
}
