package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Daemons come and go, and jobs do not notice. */
class DaemonIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void writeJob() {
        lab.write("job.sh", "#!/bin/sh\necho $1 $$ >>starts\nuntil [ -e go$1 ]; do sleep 0.05; done\nexit $1\n");
    }

    @Test
    void jobsOutliveKillNineAndEveryStatusIsRight() {
        lab.init("");
        lab.ok("symq start --processors 4; for n in 1 2 3 4 5 6; do qsub -F $n job.sh; done");
        lab.awaitLines("starts", 4);

        lab.kill(lab.daemonPid("alpha", "handler"));
        assertThat(lab.json("symq status --json").at("/daemons/0/alive").asBoolean())
                .isFalse();
        lab.ok("touch go1 go2");
        Lab.await(() -> lab.lines("starts").stream()
                        .filter(start -> Lab.isRunning(Long.parseLong(start.substring(2))))
                        .count()
                == 2);
        lab.ok("symq start --processors 4");
        lab.awaitLines("starts", 6);
        assertThat(lab.job("3.symq").path("job_state").asString()).isEqualTo("R");
        lab.ok("touch go3 go5 go6; qdel 4");

        assertThat(IntStream.rangeClosed(1, 6).map(n -> lab.awaitExit(n + ".symq")))
                .containsExactly(1, 2, 3, 271, 5, 6);
        assertThat(lab.lines("starts"))
                .extracting(start -> start.substring(0, 1))
                .containsExactlyInAnyOrder("1", "2", "3", "4", "5", "6");
        lab.ok("symq verify");
    }

    @Test
    void qsubRevivesADaemonThatDiedButNotOneThatWasStopped() {
        lab.init("");
        lab.ok("symq start --processors 3");
        lab.kill(lab.daemonPid("alpha", "handler"));
        lab.ok("qsub -W block=true -l ncpus=3 -- true");

        lab.ok("symq stop");
        Lab.await(() -> lab.processes().isEmpty());
        String id = lab.ok("qsub -- true");

        assertThat(lab.json("symq status --json").at("/daemons/0/alive").asBoolean())
                .isFalse();
        assertThat(lab.job(id).path("job_state").asString()).isEqualTo("Q");
        lab.ok("symq start");
        assertThat(lab.awaitExit(id)).isZero();
    }

    @Test
    void aWaitingQsubOutlivesItsDaemon() {
        lab.init("");
        lab.write("talk.sh", "#!/bin/sh\necho before\nsh job.sh 5\necho after\nexit 5\n");
        lab.ok("symq start; (qsub --follow talk.sh >shown || echo $? >status) >/dev/null 2>&1 &");
        lab.awaitLines("starts", 1);
        lab.awaitLines("shown", 1);

        lab.kill(lab.daemonPid("alpha", "handler"));
        lab.ok("touch go5; symq start");

        lab.awaitLines("status", 1);
        assertThat(lab.lines("status")).containsExactly("5");
        assertThat(lab.lines("shown")).containsExactly("before", "after");
        assertThat(lab.ok("symq verify")).endsWith("1 jobs, 1 attempts");
    }

    @Test
    void aDaemonInTheForegroundStopsCleanlyOnSigterm() {
        lab.init("");
        lab.ok("symq start --foreground >log 2>&1 & echo $! >pid");
        Lab.await(() -> lab.lines("log").toString().contains("started as manager+handler"));
        JsonNode daemon = lab.json("symq status --json").at("/daemons/0");
        assertThat(daemon.path("pid").asString()).isEqualTo(lab.lines("pid").getFirst());
        assertThat(daemon.path("roles").toString()).isEqualTo("[\"manager\",\"handler\"]");

        lab.ok("kill $(<pid)");

        Lab.await(() -> lab.ok("symq status").contains("stopped"));
    }

    @Test
    void aNewSpoolAtAnOldPathInheritsNothing() {
        lab.ok("qsub -W block=true -- true");
        long old = lab.daemonPid("alpha", "handler");

        assertThat(lab.ok("mv \"$SYMQ_SPOOL\" old; symq init >/dev/null; qsub --follow -- printenv PBS_JOBID"))
                .isEqualTo("1.symq");

        Lab.await(() -> !Lab.isRunning(old));
        lab.ok("qsub -W block=true -- true; symq verify");
    }

    @Test
    void aSiteFileIsCheckedAppliedAndPrinted() {
        lab.ok("symq start --processors 4; qsub -h -l ncpus=4 -- true");
        assertThat(lab.sh("symq init").err()).contains("already");
        lab.write("bad.toml", "[[field]]\nhost = 'alpha'\nprocesors = 2\n");
        Lab.Result refused = lab.sh("symq apply bad.toml");
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).contains("bad.toml:3", "processors");

        assertThat(lab.ok("sed s/procesors/processors/ bad.toml | symq apply -"))
                .contains("1 job(s) cannot run", "1.symq");

        assertThat(lab.ok("sed 's/procesors/processors/; s/alpha/Alpha/' bad.toml | symq apply -"))
                .contains("no longer declared: field(s) alpha", "run there: Alpha (this host is alpha)");

        lab.ok(
                "symq config | symq apply -; symq config >one; symq apply one; symq config | cmp - one; grep -x 'processors = 2' one");
    }
}
