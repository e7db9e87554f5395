package symq.spool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.Position;
import symq.model.State;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.spool.recovery.Audit;
import symq.spool.store.Layout;

/**
 * Every spool that a release could write must open in every later one. A sample of each format is kept under {@code
 * src/test/resources}, and is never changed once its format has been released.
 */
class FormatTest {
    @TempDir
    Path root;

    @Test
    void formatOneOpensWholeAndTakesNewJobs() throws IOException {
        Path sample = Path.of(System.getProperty("symq.checkout"), "spool/src/test/resources/format-1");
        for (Layout.Directory directory : new Layout(root).directories()) {
            Files.createDirectories(directory.path());
        }
        for (Path file : Samples.files(sample)) {
            Path copy = root.resolve(sample.relativize(file).toString());
            Files.createDirectories(copy.getParent());
            Files.copy(file, copy);
        }

        Spool spool = Samples.open(root);
        State state = spool.ledger().refresh();

        assertThat(spool.verify()).isEqualTo(new Audit.Findings(19, 3, 3, List.of()));
        assertThat(state.site().name()).isEqualTo("lab");
        assertThat(spool.ledger().finished(JobId.of(1)).orElseThrow().outcome().exitStatus())
                .isEqualTo(7);
        assertThat(state.jobs())
                .extracting(job -> job.phase(state.time()))
                .containsExactly(Job.Phase.HELD, Job.Phase.RUNNING);
        assertThat(spool.payloads().read(state.job(JobId.of(2)).orElseThrow().payload()))
                .contains(Samples.PAYLOAD);
        assertThat(spool.mailbox("alpha")
                        .ordersAfter(Position.NONE)
                        .orElseThrow()
                        .orders())
                .hasSize(1);
        assertThat(spool.hostFiles().report("alpha")).isPresent();
        assertThat(Samples.submit(spool)).isEqualTo(JobId.of(4));
    }
}
