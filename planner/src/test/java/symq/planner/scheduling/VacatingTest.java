package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Yard.GRACE;
import static symq.planner.scheduling.Yard.NAP;
import static symq.planner.scheduling.Yard.PLAIN;
import static symq.planner.scheduling.Yard.SWEEP;
import static symq.planner.scheduling.Yard.URGENT;
import static symq.planner.scheduling.Yard.cpus;
import static symq.planner.scheduling.Yard.demand;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.JobId;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.MadeWayFor;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.CalendarRule;
import symq.model.site.JobLimits;
import symq.model.site.Mode;
import symq.model.site.Policy;
import symq.model.site.RunLimits;
import symq.planner.admission.Admission;

/** By day, from nine to six, a mode vacates. The clock starts at nine on a Monday. */
class VacatingTest {
    private static final Resources A_WEEK = cpus(1).withWalltime(Duration.ofDays(7));

    private final Yard yard = new Yard(Policy.FAIR, Bench.host("desk", 2), Bench.host("rack", 1));

    private void byDay(List<String> fields, Duration longest) {
        yard.bench.changeSite(site -> {
            site.modes = List.of(new Mode(
                    "day", null, 0, fields, false, false, new JobLimits(Caps.NONE, longest), RunLimits.NONE, true));
            site.calendar = List.of(
                    new CalendarRule("day", null, null, "09:00-18:00", List.of(), List.of(), List.of(), List.of()));
        });
    }

    private void leapTo(Instant then) {
        yard.leap(Duration.between(yard.state().time(), then));
    }

    private static Instant at(int hoursFromNine, long seconds) {
        return Bench.NOW.plus(Duration.ofHours(hoursFromNine)).plusSeconds(seconds);
    }

    private List<Refusal> objections(String queue) {
        var spec = JobSpec.of(
                "job",
                demand(queue, A_WEEK),
                new Output("/o", "/e", Output.Join.NONE, 0),
                new JobSpec.Origin("login", "/"));
        return Admission.objections(yard.state(), yard.state().owner(), spec);
    }

    @Test
    void aWeekLongJobUsesTheNightsAndIsGoneByNine() {
        byDay(List.of(), Duration.ofHours(1));
        assertThat(objections(PLAIN)).isNotEmpty();
        assertThat(objections(SWEEP)).isEmpty();
        JobId job = yard.submit(SWEEP, A_WEEK, 100_000);
        assertThat(yard.plan()).isEqualTo(new Plan(List.of(), at(9, 0)));

        leapTo(at(9, 0));
        yard.settle();
        assertThat(yard.plan()).isEqualTo(new Plan(List.of(), at(24, -GRACE)));
        leapTo(at(24, -GRACE));
        yard.seconds(1);
        yard.end(job, 0, true);

        assertThat(yard.job(job).preemptions())
                .map(Cause.Preempted::occasion)
                .containsExactly(new MadeWayFor.Mode("day"));
        assertThat(yard.plan())
                .as("it does not start again only to be sent away")
                .isEqualTo(new Plan(List.of(), at(33, 0)));
    }

    @Test
    void onlyJobsThatCanGiveWayAndAreOutsideTheModesFieldsLeave() {
        leapTo(at(12, 0));
        JobId stays = yard.run(PLAIN, Bench.ask(Bench.on("desk", 1)));
        byDay(List.of("rack"), null);
        JobId onDesk = yard.run(SWEEP, Bench.ask(Bench.on("desk", 1)).withWalltime(Duration.ofDays(7)));
        yard.run(SWEEP, A_WEEK);
        leapTo(at(24, 0));
        yard.seconds(GRACE + 1);

        assertThat(yard.preempted()).containsExactly(onDesk);
        assertThat(yard.job(stays).attempt()).isNotNull();
    }

    @Test
    void aJobThatEndsBeforeNineByItsWalltimeIsLeftToFinish() {
        byDay(List.of(), Duration.ofSeconds(1));
        leapTo(at(24, -10));
        JobId job = yard.submit(SWEEP, cpus(1).withWalltime(Duration.ofSeconds(9)), 9);
        yard.seconds(12);

        assertThat(yard.preempted()).isEmpty();
        assertThat(yard.job(job).outcome().succeeded()).isTrue();
    }

    @Test
    void aSuspendedJobSleepsThroughTheDayAndLeavesItsProcessorsToOthers() {
        byDay(List.of(), Duration.ofHours(1));
        leapTo(at(12, 0));
        JobId job = yard.run(NAP, Bench.ask(Chunk.of(3, 1)).withWalltime(Duration.ofDays(7)));
        leapTo(at(24, 0));
        yard.runUntilStartOf(yard.submit(SWEEP, cpus(2).withWalltime(Duration.ofSeconds(5)), 5));
        yard.seconds(10);
        assertThat(yard.job(job).suspended()).isTrue();
        assertThat(yard.plan()).isEqualTo(new Plan(List.of(), at(33, 0)));

        leapTo(at(33, 0));
        yard.settle();
        assertThat(yard.job(job).suspended()).isFalse();
    }

    @Test
    void aSuspendedJobStaysSoForAModeThoughItsQueueHasComeToRequeue() {
        leapTo(at(12, 0));
        JobId job = yard.run(NAP, Bench.ask(Chunk.of(3, 1)));
        yard.run(PLAIN, cpus(1));
        yard.queues(Shared.queue(PLAIN, 0), Yard.yielding(NAP, -10, Preemption.Manner.REQUEUE));
        byDay(List.of(), Duration.ofHours(1));
        leapTo(at(24, 0));
        yard.settle();

        assertThat(yard.job(job).attempt().preemption().occasion()).isEqualTo(new MadeWayFor.Mode("day"));
        assertThat(yard.job(job).suspended()).isTrue();
    }

    @Test
    void aSuspendedJobDoesNotResumeOnlyToRunIntoMaintenance() {
        byDay(List.of(), Duration.ofHours(1));
        yard.maintain("rack", 34 * 3600, 40 * 3600);
        leapTo(at(12, 0));
        JobId job = yard.run(NAP, Bench.ask(Bench.on("rack", 1)).withWalltime(Duration.ofHours(20)));
        leapTo(at(24, 0));
        yard.settle();
        leapTo(at(33, 0));
        yard.settle();
        assertThat(yard.job(job).suspended()).isTrue();

        leapTo(at(40, 0));
        yard.settle();
        assertThat(yard.job(job).suspended()).isFalse();
    }

    @Test
    void anUrgentJobTakesWhatTheModeClearsAndStopsNobodyElse() {
        byDay(List.of(), Duration.ofHours(1));
        leapTo(at(24, -100));
        JobId leaves = yard.run(SWEEP, Bench.ask(Bench.on("desk", 2)).withWalltime(Duration.ofDays(7)));
        yard.run(SWEEP, Yard.lasting(1, 1000));
        leapTo(at(24, -GRACE));
        yard.submit(URGENT, Yard.lasting(1, 10), 5);
        yard.settle();

        assertThat(yard.preempted()).containsExactly(leaves);
    }

    @Test
    void aJobThatADrainSuspendedResumesOnlyWithItsHost() {
        JobId job = yard.run(NAP, Bench.ask(Bench.on("desk", 1)));
        yard.ask(new Request.SetOffline("desk", "mine", true));
        yard.seconds(3);
        assertThat(yard.job(job).suspended()).isTrue();

        yard.ask(new Request.SetOffline("desk", null, false));
        yard.settle();
        assertThat(yard.job(job).suspended()).isFalse();
    }
}
