package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RecoveryIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void aLiveSpoolIsRestoredAndThenRepairedUnderARunningJob() {
        lab.init("");
        lab.ok("symq start --processors 2");
        String steady = lab.ok("qsub -- sh -c 'echo $$ >>steady; until [ -e go ]; do sleep 0.05; done; exit 7'");
        String waiting = lab.ok("qsub -h -- touch waited");
        lab.awaitLines("steady", 1);
        assertThat(lab.ok("symq backup saved.zip; stat -c %a saved.zip"))
                .contains("2 unfinished job(s)")
                .endsWith("600");
        lab.ok("qsub -- sh -c 'echo $$ >>newer; exec sleep 600'");
        lab.awaitLines("newer", 1);

        assertThat(lab.ok("symq restore saved.zip"))
                .contains("job 1.symq runs on", "job 2.symq is held", "is not in the backup, and is killed", "epoch 2");
        Lab.await(() -> !Lab.isRunning(Long.parseLong(lab.lines("newer").getFirst())));
        // The daemon that served commands is handing over to its successor.
        Lab.await(() -> lab.sh("qrls -h us " + waiting).status() == 0);
        assertThat(lab.awaitExit(waiting)).isZero();
        assertThat(lab.ok("qsub -h -- true")).isEqualTo("2000.symq");

        lab.ok("truncate -s 40 $(grep -l '\"job\":\"2000\"' $SYMQ_SPOOL/entries/*)");
        Lab.Result plan = lab.sh("symq repair");
        assertThat(plan.status()).isEqualTo(1);
        assertThat(plan.out())
                .contains("is cut short", "number 2000 or a later one is lost", "nothing has been changed");
        assertThat(lab.ok("symq repair --yes")).contains("job 1.symq runs on", "epoch 3");

        lab.ok("touch go");
        Lab.await(() -> lab.sh("qstat -xf " + steady).out().contains("Exit_status = 7"));
        assertThat(lab.lines("steady")).hasSize(1);
        assertThat(lab.ok("symq verify; symq upgrade")).contains("ok: ", "format 2", "nothing to do");
    }
}
