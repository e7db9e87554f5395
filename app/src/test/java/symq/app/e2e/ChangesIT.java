package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.model.text.Times;

/** Changes reach real processes. */
class ChangesIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.init("");
        lab.write("job.sh", "#!/bin/sh\necho $$ >>pids\nexec sleep 600\n");
    }

    @Test
    void aJobIsAlteredRerunCutShortAndHidden() {
        String id = lab.ok("qsub -h -l walltime=1:00:00 job.sh");
        lab.ok("qmgr -c 'set job " + id + " Job_Name = fit, Account_Name = grant'; qalter -o fit.log -j oe -h n " + id);
        lab.awaitLines("pids", 1);

        lab.ok("qrerun " + id);
        lab.awaitLines("pids", 2);
        assertThat(Lab.isRunning(pid(0))).isFalse();

        lab.ok("qalter -l walltime=1 " + id);
        assertThat(lab.awaitExit(id)).isEqualTo(-29);
        assertThat(lab.lines("fit.log")).last().asString().endsWith("exceeded limit 1");
        assertThat(lab.job(id).path("run_count").asInt()).isEqualTo(2);

        lab.ok("qdel -x " + id + "; symq verify");
        assertThat(lab.ok("qstat -x")).isEmpty();
        assertThat(lab.ok("qacct --pbs-log")).contains("jobname=fit", "grant", ";R;" + id, ";E;" + id);
    }

    @Test
    void suspensionStopsTheClockOnEveryHostAndOutlivesADaemon() {
        lab.ok("symq start; SYMQ_HOST=beta symq start");
        lab.write("both.sh", "#!/bin/sh\npbsdsh -- sh job.sh\nexit 1\n");
        Lab.await(() -> lab.ok("pbsnodes -a").contains("beta"));
        Instant submitted = Instant.now();
        String id = lab.ok("qsub -l select=2,place=scatter,walltime=1:00:00 both.sh");
        lab.awaitLines("pids", 2);
        Instant started = Instant.now();
        lab.ok("qsig -s suspend " + id);
        Lab.await(this::isStopped);
        assertThat(lab.job(id).path("job_state").asString()).isEqualTo("S");

        // It has used less than this limit, which a clock that ran on would soon pass.
        long limit = Duration.between(submitted, Instant.now()).toSeconds() + 1;
        lab.ok("qalter -l walltime=" + limit + " " + id + "; symq stop; symq start");
        Lab.await(() -> Instant.now().isAfter(started.plusSeconds(limit + 1)));
        assertThat(isStopped()).isTrue();

        // A job that is given longer passes its old limit.
        lab.ok("qalter -l walltime=1:00:00 " + id + "; qsig -s resume " + id);
        Lab.await(() ->
                Times.parse(lab.job(id).path("resources_used").path("walltime").asString("0"))
                                .orElseThrow()
                                .toSeconds()
                        > limit);
        assertThat(lab.job(id).path("job_state").asString()).isEqualTo("R");

        lab.ok("qsig -s suspend " + id);
        Lab.await(this::isStopped);
        lab.ok("qdel " + id);
        assertThat(lab.awaitExit(id)).isEqualTo(271);
    }

    private boolean isStopped() {
        return IntStream.of(0, 1)
                .allMatch(task -> Lab.procText(pid(task), "stat").contains(") T "));
    }

    private long pid(int run) {
        return Long.parseLong(lab.lines("pids").get(run));
    }
}
