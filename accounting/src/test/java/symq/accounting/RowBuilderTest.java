package symq.accounting;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.ArraySpec;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.GpuUse;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Setback;
import symq.model.outcome.Usage;
import symq.model.request.Alteration;
import symq.model.request.Change;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;

class RowBuilderTest {
    private static final JobId JOB = JobId.of(1);
    private static final AttemptId FIRST = new AttemptId(JOB, 1);

    private final RowBuilder rowBuilder =
            new RowBuilder(_ -> Optional.empty(), new HashMap<>(Map.of("ann", "fusion")), Object::toString);

    private JobSpec spec;

    /** A job with a walltime of a minute starts on two hosts at 1,000 ms. */
    @BeforeEach
    void start() {
        spec = JobSpec.of(
                "job",
                new Demand(
                        List.of("workq"),
                        Resources.DEFAULT.withChunks(List.of(Chunk.of(2, 1))).withWalltime(Duration.ofMinutes(1)),
                        null,
                        0,
                        Instant.ofEpochMilli(400),
                        true,
                        false),
                new Output("/o", "/e", Output.Join.NONE, 0),
                new JobSpec.Origin("n1", "/"));
        rowBuilder.take(
                new Event.Submitted(
                        JOB, new User(1, "ann", List.of("staff")), spec, new PayloadRef(1, "a", "b"), false),
                0);
        rowBuilder.take(new Event.Started(FIRST, List.of(slice(0, "n1"), slice(1, "n2")), "n1"), 1000);
    }

    @Test
    void theScriptsHostGivesTheLengthAndAllHostsTheUsage() {
        var usage = new Usage(Duration.ofSeconds(5), Duration.ofSeconds(4), 100, 0);
        rowBuilder.take(new Event.PartEnded(FIRST, "n1", new PartEnd.Exited(0, usage, 7, null)), 7000);
        rowBuilder.take(new Event.PartEnded(FIRST, "n2", new PartEnd.Released(usage)), 8000);
        rowBuilder.take(
                new Event.Finished(JOB, new Outcome(new Ending.Exited(0), usage.alongside(usage), List.of())), 9000);

        Run run = onlyRun();
        assertThat(run.ended()).isEqualTo(Instant.ofEpochMilli(6000));
        assertThat(run.end().usage().cpuTime()).hasSeconds(8);
        assertThat(run.group()).isEqualTo("fusion");
        assertThat(run.eligible()).isEqualTo(Instant.ofEpochMilli(400));
    }

    @Test
    void aLostRunPaysAtMostItsWalltime() {
        rowBuilder.take(
                new Event.Finished(
                        JOB,
                        new Outcome(
                                ExitStatus.ending(ExitStatus.ABORTED),
                                Usage.NONE,
                                List.of(new Cause.Reported("lost")))),
                900_000);

        assertThat(onlyRun().ended()).isEqualTo(Instant.ofEpochMilli(61_000));
    }

    @Test
    void aStartThatAHostNeverConfirmedIsPartOfTheWait() {
        rowBuilder.take(
                new Event.Requeued(FIRST, new Setback(new Cause.Reported("host n2 did not start it"), false)), 5000);

        assertThat(onlyRun()).extracting(Run::number, Run::started, Run::end).containsExactly(1, null, null);
    }

    @Test
    void eachRunKeepsTheAttributesThatItHad() {
        JobSpec longer = new Alteration(List.of(new Change.Walltime(Duration.ofMinutes(2)))).applyTo(spec);
        rowBuilder.take(new Event.Altered(JOB, longer, null, "olga"), 2000);
        rowBuilder.take(new Event.Requeued(FIRST, new Setback(new Cause.Rerun("ann"), false)), 900_000);
        rowBuilder.take(
                new Event.Altered(
                        JOB, new Alteration(List.of(new Change.Queues(List.of("long")))).applyTo(longer), null, "ann"),
                901_000);

        List<Run> runs = rowBuilder.drain().stream()
                .map(row -> row.toRun(_ -> GpuUse.NONE))
                .toList();
        assertThat(runs).map(Run::queue).containsExactly("workq", "long");
        assertThat(runs.getFirst().ended()).isEqualTo(Instant.ofEpochMilli(121_000));
    }

    @Test
    void aRunIsChargedToItsQueueAndTheNextWaitsInTheFirstAgain() {
        var job = JobId.of(2);
        submit(job, spec.withDemand(its -> its.queues = List.of("a", "b")));
        rowBuilder.take(new Event.Started(new AttemptId(job, 1), List.of(slice(0, "n1")), "n1", "b"), 3000);
        rowBuilder.take(new Event.Requeued(new AttemptId(job, 1), new Setback(new Cause.Rerun("ann"), false)), 4000);

        assertThat(rowBuilder.drain())
                .map(row -> row.toRun(_ -> GpuUse.NONE).queue())
                .containsExactly("b", "a");
    }

    @Test
    void anExclusiveJobPaysForItsWholeFieldAndItsLicences() {
        var job = JobId.of(2);
        submit(job, spec.withResources(Resources.DEFAULT.withSiteWide(Amounts.NONE.with("matlab", 2))));
        var field = new Slice(0, "n1", "n1", List.of(0, 1, 2), Amounts.NONE.with("scratch", 500), List.of(), true);
        rowBuilder.take(new Event.Started(new AttemptId(job, 1), List.of(field), "n1"), 3000);

        assertThat(onlyRun().request().amounts().byName())
                .isEqualTo(Map.of(Amounts.PROCESSORS, 3L, "matlab", 2L, "scratch", 500L));
    }

    @Test
    void aTaskLearnsWhoMadeWayForItWhenItStarts() {
        JobId array = JobId.of(2).array();
        JobSpec tasks = spec.withKind(new ArraySpec(Indices.parse("1-2"), null, false));
        rowBuilder.take(
                new Event.Submitted(array, new User(2, "bob"), tasks, new PayloadRef(1, "a", "b"), false), 2000);
        rowBuilder.take(
                new Event.Preempted(
                        FIRST, new MadeWayFor.Job(array.task(2), 2), Preemption.Manner.SUSPEND, Duration.ZERO),
                3000);
        rowBuilder.take(new Event.Started(new AttemptId(array.task(1), 1), List.of(slice(0, "n3")), "n1"), 3000);
        rowBuilder.take(new Event.Started(new AttemptId(array.task(2), 1), List.of(slice(0, "n1")), "n1"), 3000);

        assertThat(rowBuilder.drain())
                .map(row -> row.toRun(_ -> GpuUse.NONE))
                .map(run -> run.job() + " " + run.preemptions().displaced() + " "
                        + run.preemptions().isSuspended())
                .containsExactlyInAnyOrder("1 [] true", "2[] [] false", "2[1] [] false", "2[2] [1] false");
    }

    @Test
    void aRunThatIsDeletedWhileSuspendedLastsAsLongAsItsHostSays() {
        var usage = new Usage(Duration.ofMillis(1900), Duration.ZERO, 0, 0);
        rowBuilder.take(
                new Event.Preempted(FIRST, new MadeWayFor.Mode("day"), Preemption.Manner.SUSPEND, Duration.ZERO), 3000);
        rowBuilder.take(new Event.PartEnded(FIRST, "n1", new PartEnd.Exited(271, usage, 7, null)), 50_000);
        rowBuilder.take(new Event.Finished(JOB, new Outcome(ExitStatus.ending(271), usage, List.of())), 50_000);

        Run run = onlyRun();
        assertThat(run.length()).hasMillis(1900);
        assertThat(run.preemptions().suspensions())
                .containsExactly(new Preemptions.Suspension("mode day", 2900, 49_900L));
    }

    /** Leaves it the only row. */
    private void submit(JobId job, JobSpec asked) {
        var _ = rowBuilder.drain();
        rowBuilder.take(new Event.Submitted(job, new User(1, "ann"), asked, new PayloadRef(1, "a", "b"), false), 2000);
    }

    private Run onlyRun() {
        List<Row> rows = rowBuilder.drain();
        assertThat(rows).hasSize(1);
        return rows.getFirst().toRun(_ -> GpuUse.NONE);
    }

    private static Slice slice(int chunk, String host) {
        return new Slice(chunk, host, host, List.of(0), Amounts.NONE, List.of(), false);
    }
}
