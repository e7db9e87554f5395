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
import symq.model.Event;
import symq.model.User;
import symq.model.job.AttemptId;
import symq.model.job.Chunk;
import symq.model.job.ExitStatus;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.job.Outcome;
import symq.model.job.Output;
import symq.model.job.PartEnd;
import symq.model.job.PayloadRef;
import symq.model.job.Resources;
import symq.model.job.Setback;
import symq.model.job.Slice;
import symq.model.job.Usage;
import symq.model.request.Alteration;

class BookkeeperTest {
    private static final JobId JOB = JobId.of(1);
    private static final AttemptId FIRST = new AttemptId(JOB, 1);

    private final Bookkeeper bookkeeper = new Bookkeeper(_ -> Optional.empty(), new HashMap<>(Map.of("ann", "fusion")));

    private JobSpec spec;

    /** A job with a walltime of a minute starts on two hosts at 1,000 ms. */
    @BeforeEach
    void start() {
        spec = new JobSpec(
                "job",
                "workq",
                Resources.DEFAULT.with(List.of(Chunk.of(2, 1)), Duration.ofMinutes(1)),
                new Output("/o", "/e", Output.Join.NONE, 0),
                new JobSpec.Origin("n1", "/"),
                JobSpec.Labels.NONE,
                0,
                true,
                Instant.ofEpochMilli(400),
                null,
                null,
                null);
        bookkeeper.take(
                new Event.Submitted(
                        JOB, new User(1, "ann", List.of("staff")), spec, new PayloadRef(1, "a", "b"), false),
                0);
        bookkeeper.take(new Event.Started(FIRST, List.of(slice(0, "n1"), slice(1, "n2")), "n1"), 1000);
    }

    @Test
    void theScriptsHostGivesTheLengthAndAllHostsTheUsage() {
        var usage = new Usage(Duration.ofSeconds(5), Duration.ofSeconds(4), 100, 0);
        bookkeeper.take(new Event.PartEnded(FIRST, "n1", new PartEnd.Exited(0, usage, 7, null)), 7000);
        bookkeeper.take(new Event.PartEnded(FIRST, "n2", new PartEnd.Released(usage)), 8000);
        bookkeeper.take(new Event.Finished(JOB, new Outcome(0, usage.alongside(usage), "")), 9000);

        Run run = onlyRun();
        assertThat(run.ended()).isEqualTo(Instant.ofEpochMilli(6000));
        assertThat(run.end().usage().cpuTime()).hasSeconds(8);
        assertThat(run.group()).isEqualTo("fusion");
        assertThat(run.eligible()).isEqualTo(Instant.ofEpochMilli(400));
    }

    @Test
    void aLostRunPaysAtMostItsWalltime() {
        bookkeeper.take(new Event.Finished(JOB, new Outcome(ExitStatus.ABORTED, Usage.NONE, "lost")), 900_000);

        assertThat(onlyRun().ended()).isEqualTo(Instant.ofEpochMilli(61_000));
    }

    @Test
    void aStartThatAHostNeverConfirmedIsPartOfTheWait() {
        bookkeeper.take(new Event.Requeued(FIRST, new Setback("host n2 did not start it", null, false)), 5000);

        assertThat(onlyRun()).extracting(Run::number, Run::started, Run::end).containsExactly(1, null, null);
    }

    @Test
    void eachRunKeepsTheAttributesThatItHad() {
        JobSpec longer = Alteration.ofWalltime(Duration.ofMinutes(2)).applyTo(spec);
        bookkeeper.take(new Event.Altered(JOB, longer, null, "olga"), 2000);
        bookkeeper.take(new Event.Requeued(FIRST, new Setback(Setback.RERUN + "ann", null, false)), 900_000);
        bookkeeper.take(new Event.Altered(JOB, Alteration.ofQueue("long").applyTo(longer), null, "ann"), 901_000);

        List<Run> runs = bookkeeper.drain().stream().map(Row::toRun).toList();
        assertThat(runs).map(Run::queue).containsExactly("workq", "long");
        assertThat(runs.getFirst().ended()).isEqualTo(Instant.ofEpochMilli(121_000));
    }

    private Run onlyRun() {
        List<Row> rows = bookkeeper.drain();
        assertThat(rows).hasSize(1);
        return rows.getFirst().toRun();
    }

    private static Slice slice(int chunk, String host) {
        return new Slice(chunk, host, host, List.of(0), 0, List.of(), false);
    }
}
