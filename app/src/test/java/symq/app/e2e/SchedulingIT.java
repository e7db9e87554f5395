package symq.app.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/** The default policy with real daemons, judged by the order in which jobs write. */
class SchedulingIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void aWaitingJobSaysWhyAndWhen() {
        lab.init("");
        lab.ok("symq start --processors 2; qsub -l walltime=1:00:00 -- sh -c 'echo >started; sleep 600'");
        lab.awaitLines("started", 1);

        lab.ok("qsub -N wide -l ncpus=2 -- true; qsub -l walltime=99:00:00 -- true; qsub -h -- true");

        assertThat(lab.ok("qstat --why 2"))
                .contains("2.symq (wide), state Q", "it needs 2, and 1 are free", "start:  about");
        assertThat(lab.ok("qstat --why 3")).contains("kept for job 2.symq", "shorter walltime");
        assertThat(lab.ok("qstat --why 4")).contains("held by user", "qrls 4.symq");
        assertThat(lab.job("2.symq").path("comment").asString()).startsWith("Not Running: the processors are busy");
        assertThat(lab.job("2.symq").path("estimated").has("start_time")).isTrue();
        assertThat(lab.ok("qstat -T 2")).contains("Est", "Start").matches("(?s).* Q +(\\d\\d:\\d\\d|\\w\\w \\d\\d)");
        assertThat(lab.ok("qsub --follow -l walltime=10 -- echo backfilled")).isEqualTo("backfilled");
    }

    @Test
    void simulateNeedsNoSpoolAndObeysASiteFile() {
        lab.write(
                "t.swf",
                "1 0 -1 100 2 -1 -1 2 100 -1 1 1 1 -1 -1 -1 -1 -1\n2 0 -1 100 2 -1 -1 2 100 -1 1 1 1 -1 -1 -1 -1 -1\n");
        lab.write("limit.toml", "[mode.default]\nmax_running = 1\n");

        assertThat(lab.json("symq simulate t.swf --processors 4 --json")
                        .path("max_wait_s")
                        .asInt(-1))
                .isZero();
        lab.ok("symq simulate t.swf --processors 4 --config limit.toml --schedule out.csv");

        assertThat(lab.lines("out.csv"))
                .containsExactly("job,submit,start,end,processors", "1,0,0,100,2", "2,0,100,200,2");
        assertThat(lab.spool()).doesNotExist();
    }

    @Test
    void aCopyOfTheInstallationReadsPackedTraces() throws IOException {
        try (var packed = new XZOutputStream(Files.newOutputStream(lab.home().resolve("t.xz")), new LZMA2Options(0))) {
            packed.write("1 0 -1 100 2 -1 -1 2 100 -1 1 1 1 -1 -1 -1 -1 -1\n".getBytes(UTF_8));
        }
        lab.ok("cp -a '%s' moved".formatted(Lab.INSTALLATION));

        assertThat(lab.ok("moved/bin/symq simulate t.xz --processors 2 --json")).contains("\"jobs\":1,");
    }
}
