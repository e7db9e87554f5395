package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A spool that is unmounted or deleted is not taken for a first use. */
class MissingSpoolIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void anUnmountedShareGetsNoNewSpoolEvenAfterAReboot() {
        lab.need("mkdir disk share && mount --bind disk share", "needs root, to mount");
        lab.finallyRun("umount -l share");
        lab.environment.put("SYMQ_SPOOL", lab.home() + "/share/spool");
        lab.ok("symq init; qsub -h -- true; symq stop");
        Lab.await(() -> lab.processes().isEmpty());
        lab.ok("umount share; rm -r \"$SYMQ_LOCAL_DIR\"/*");

        for (String command : new String[] {"qsub -- true", "qstat", "symq start", "qmgr -c 'create queue a'"}) {
            Lab.Result refused = lab.sh(command);
            assertThat(refused.status()).as(command).isNotZero();
            assertThat(refused.err()).contains(lab.home() + "/share/spool is missing", "unmounted", "symq init");
        }

        assertThat(lab.home().resolve("share")).isEmptyDirectory();
        assertThat(lab.ok("mount --bind disk share; qsub -h -- true")).isEqualTo("2.symq");
    }

    @Test
    void aLinkOnTheWayHidesNoMissingSpool() {
        lab.ok("symq init; qsub -h -- true; ln -s .. link; mv \"$SYMQ_SPOOL\" moved");

        assertThat(lab.sh("SYMQ_SPOOL=$HOME/link/spool qsub -- true").err()).contains("is missing");
        assertThat(lab.spool()).doesNotExist();
    }

    @Test
    void theJobsOfADeletedSpoolAreNamedAndCanBeEnded() {
        lab.init("");
        lab.ok("symq start --processors 2; qsub -N work -- sh -c 'echo old; echo $$ >pid; exec sleep 600'");
        lab.awaitLines("pid", 1);
        long job = Long.parseLong(lab.lines("pid").getFirst());
        lab.ok("mv \"$SYMQ_SPOOL\" deleted; rm -r deleted");

        Lab.Result refused = lab.sh("qsub -- true");

        assertThat(refused.status()).isNotZero();
        assertThat(refused.err()).contains("is missing", "symq init", "job(s) 1 of the spool", "symq stop --kill");
        assertThat(lab.spool()).doesNotExist();
        assertThat(lab.ok("symq init 2>&1")).contains("made a spool", "job(s) 1 of the spool");
        assertThat(lab.ok("qsub -W block=true -N work -- echo new")).isEqualTo("1.symq");
        assertThat(lab.lines("work.o1")).containsExactly("new");
        assertThat(lab.lines("work.o1.old")).containsExactly("old");
        assertThat(lab.ok("symq stop")).contains("job(s) 1 of the spool");
        assertThat(Lab.isRunning(job)).isTrue();

        assertThat(lab.ok("symq stop --kill")).contains("ended job(s) 1 of the spool");
        assertThat(Lab.isRunning(job)).isFalse();
        assertThat(lab.ok("symq start 2>&1")).doesNotContain("still run");
    }
}
