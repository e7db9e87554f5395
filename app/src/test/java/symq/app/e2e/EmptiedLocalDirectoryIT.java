package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Someone empties the local directory under a live daemon. */
class EmptiedLocalDirectoryIT {
    @RegisterExtension
    final Lab lab = new Lab();

    private long daemon;

    @BeforeEach
    void startJob() {
        lab.init("");
        lab.write("job.sh", "#!/bin/sh\necho $$ >>starts\nuntil [ -e go ]; do sleep 0.05; done\nexit 7\n");
        lab.ok("symq start --processors 2; qsub job.sh");
        lab.awaitLines("starts", 1);
        daemon = lab.daemonPid("alpha", "handler");
        lab.ok("mv \"$SYMQ_LOCAL_DIR\"/* \"$SYMQ_LOCAL_DIR\"/../removed; rm -r \"$SYMQ_LOCAL_DIR\"/../removed");
    }

    @Test
    void theDaemonGoesOnAndEvenItsSuccessorKeepsTheJob() {
        assertThat(lab.ok("symq start")).contains("alpha is already running");
        assertThat(lab.ok("qsub -W block=true -- true 2>&1")).isEqualTo("2.symq");
        assertThat(lab.daemonPid("alpha", "handler")).isEqualTo(daemon);

        Lab.await(() -> lab.sh("cd \"$SYMQ_LOCAL_DIR\"/*/alpha.* && ls handler.lock attempts/1-1/started")
                        .status()
                == 0);
        lab.kill(daemon);
        assertThatTheNextDaemonAdoptsTheJob();
    }

    @Test
    void itCanBeStoppedAtOnce() {
        assertThat(lab.ok("symq stop")).contains("alpha stopped; 1 job(s) remain");
        assertThat(Lab.isRunning(daemon)).isFalse();

        assertThatTheNextDaemonAdoptsTheJob();
    }

    private void assertThatTheNextDaemonAdoptsTheJob() {
        lab.ok("symq start --processors 2; touch go");
        assertThat(lab.awaitExit("1.symq")).isEqualTo(7);
        assertThat(lab.lines("starts")).hasSize(1);
    }
}
