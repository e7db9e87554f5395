package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Yard.NAP;
import static symq.planner.scheduling.Yard.PLAIN;
import static symq.planner.scheduling.Yard.SWEEP;
import static symq.planner.scheduling.Yard.URGENT;
import static symq.planner.scheduling.Yard.cpus;
import static symq.planner.scheduling.Yard.lasting;
import static symq.planner.scheduling.Yard.preemptible;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import symq.model.JobId;
import symq.model.job.JobKind;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.site.Policy;
import symq.planner.rules.WaitReason;

/** What a suspension could cost others, and what could keep a suspended job waiting. */
class SuspensionTest {
    @Test
    void aLowerJobThatHasHadItsProcessorsMakesWayForIt() {
        var yard = new Yard(Policy.FAIR, Bench.host("desk", 1), Bench.host("rack", 1));
        JobId sleeper = yard.run(NAP, Bench.ask(Bench.on("desk", 1), Bench.on("rack", 1)));
        yard.ask(new Request.SetOffline("desk", "mine", true));
        yard.run(preemptible(SWEEP, lasting(1, 600_000)));
        yard.ask(new Request.SetOffline("desk", null, false));
        yard.seconds(100);
        assertThat(yard.job(sleeper).suspended()).isFalse();
    }

    @Test
    void aJobOnTwoDrainedHostsWaitsForBoth() {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 1), Bench.host("b", 1));
        JobId job = yard.run(NAP, Bench.ask(Bench.on("a", 1), Bench.on("b", 1)));
        yard.ask(new Request.SetOffline("a", "mine", true));
        yard.ask(new Request.SetOffline("b", "mine", true));
        yard.ask(new Request.SetOffline("b", null, false));
        yard.settle();
        assertThat(yard.job(job).suspended()).isTrue();
    }

    @Test
    void theHolderOfAGpuThatAHigherJobAwaitsIsNotSuspended() {
        var yard = new Yard(Policy.EASY, Bench.gpuHost("a", 1, 1));
        yard.submit(
                NAP,
                Bench.ask(new Chunk(1, Amounts.of(8, 0, 1), Chunk.Needs.NONE, 1, 1))
                        .withWalltime(Duration.ofSeconds(60)),
                60);
        yard.seconds(1);
        JobId booked = yard.submit(URGENT, Bench.ask(Bench.gpus(1, null)).withWalltime(Duration.ofSeconds(10)), 10);
        yard.seconds(1);
        yard.submit(PLAIN, lasting(1, 2000), 2000);
        assertThat(yard.runUntilStartOf(booked)).isLessThanOrEqualTo(61);
    }

    @Test
    void theHolderOfAGpuThatAnEarlierJobAwaitsIsNotSuspended() {
        var yard = new Yard(Policy.EASY, Bench.gpuHost("a", 1, 1));
        yard.submit(
                NAP,
                Bench.ask(new Chunk(1, Amounts.of(8, 0, 1), Chunk.Needs.NONE, 1, 1))
                        .withWalltime(Duration.ofSeconds(60)),
                60);
        yard.seconds(1);
        JobId booked = yard.submit(URGENT, Bench.ask(Bench.gpus(1, null)).withWalltime(Duration.ofSeconds(10)), 10);
        yard.submit(URGENT, lasting(1, 2000), 2000);
        assertThat(yard.runUntilStartOf(booked)).isLessThanOrEqualTo(61);
    }

    @Test
    void theHolderOfALicenceThatIsAwaitedIsNotSuspended() {
        var yard = new Yard(Policy.FIFO, Bench.host("a", 2));
        yard.submit(NAP, Shared.ask(2, 4, 60), 60);
        yard.seconds(1);
        JobId booked = yard.submit(URGENT, Shared.ask(1, 1, 10), 10);
        yard.submit(PLAIN, lasting(1, 2000), 2000);
        assertThat(yard.runUntilStartOf(booked)).isLessThanOrEqualTo(61);
    }

    @Test
    void aJobDoesNotFillInWhereAReservationCouldBarItsSuspension() {
        var yard = new Yard(Policy.EASY, Bench.host("a", 2));
        yard.maintain("a", 3000, 3100);
        yard.submit(PLAIN, lasting(1, 100), 100);
        yard.seconds(1);
        JobId wide = yard.submit(URGENT, lasting(2, 600), 5);
        yard.submit(NAP, lasting(1, 2900), 2900);
        assertThat(yard.runUntilStartOf(wide)).isLessThanOrEqualTo(101);
    }

    @Test
    void aJobThatWaitsForIdleProcessorsIsToldWhoseTheyAre() {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 4));
        JobId sleeper = yard.run(NAP, cpus(4));
        yard.run(PLAIN, cpus(1));

        assertThat(yard.forecast(yard.submit(NAP, cpus(1), 5)).why().cause())
                .isEqualTo(new WaitReason.ProcessorsKept(sleeper.on("lab")));
    }

    @Test
    void aPreemptibleJobIsQueuedAgainEvenInAQueueThatSuspends() {
        var yard = new Yard(Policy.FAIR, Bench.host("a", 1));
        JobId job = yard.run(preemptible(NAP, cpus(1)));
        yard.runUntilStartOf(yard.submit(preemptible(PLAIN, cpus(1)), 1, JobKind.SINGLE, 5));

        assertThat(yard.job(job).preemptions()).hasSize(1);
    }
}
