package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A dependency means what it does in the batch system that its script was written for. */
class DialectDependenciesIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.init("");
        lab.write("ok.sh", "#!/bin/sh\n");
    }

    @Test
    void aJobDeletedWhilePendingReleasesSlurmsDependentsAndEndsPbss() {
        String pending = lab.ok("qsub -h ok.sh");
        String after = slurm("after:1");
        String afterNotOk = slurm("afternotok:1");
        String afterOk = slurm("afterok:1");
        String pbsAfter = lab.ok("qsub -W depend=after:1 ok.sh");
        String pbsAfterNotOk = lab.ok("qsub -W depend=afternotok:1 ok.sh");

        lab.ok("qdel " + pending);

        assertThat(lab.awaitExit(after)).isZero();
        assertThat(lab.awaitExit(afterNotOk)).isZero();
        assertThat(lab.awaitExit(slurm("afternotok:1"))).isZero();
        assertThat(lab.job(afterOk).path("comment").asString()).contains("can never start");
        for (String dropped : new String[] {pbsAfter, pbsAfterNotOk}) {
            assertThat(lab.awaitState(dropped, "F").has("Exit_status")).isFalse();
        }
    }

    @Test
    void slurmsAfterWaitsForEveryTaskToStart() {
        lab.write("gate.sh", "#!/bin/sh\ntouch up.$PBS_ARRAY_INDEX\nuntil [ -e go ]; do sleep 0.05; done\n");
        lab.ok("qsub -J 1-2%1 gate.sh");
        String after = slurm("after:1");
        lab.ok("until [ -e up.1 ]; do sleep 0.05; done");
        assertThat(lab.job(after).path("job_state").asString()).isEqualTo("H");

        lab.ok("touch go");

        assertThat(lab.awaitExit(after)).isZero();
    }

    @Test
    void holdJidWaitsAfterExit100UntilItIsReleased() {
        lab.write("error.sh", "#!/bin/sh\nexit 100\n");
        lab.write("fail.sh", "#!/bin/sh\nexit 1\n");
        String error = lab.ok("qsub -h -N first error.sh");
        String failure = lab.ok("qsub -h fail.sh");
        String byName = lab.ok("qsub -hold_jid first ok.sh");
        String afterFailure = lab.ok("qsub -hold_jid 2 ok.sh");
        String pbs = lab.ok("qsub -W depend=afterany:1 ok.sh");

        lab.ok("qrls " + error + " " + failure);

        assertThat(lab.awaitExit(afterFailure)).isZero();
        assertThat(lab.awaitExit(pbs)).isZero();
        assertStalledUntilReleased(byName, "1");
        assertStalledUntilReleased(lab.ok("qsub -hold_jid 1 ok.sh"), "1");
        assertStalledUntilReleased(lab.ok("qsub -hold_jid first ok.sh"), "1");
        assertThat(lab.awaitExit(lab.ok("qsub -N first ok.sh"))).isZero();
        assertThat(lab.awaitExit(lab.ok("qsub -hold_jid first ok.sh"))).isZero();
    }

    @Test
    void holdJidWaitsAfterOneTasksExit100() {
        lab.write("tasks.sh", "#!/bin/sh\n[ $PBS_ARRAY_INDEX != 2 ] || exit 100\n");
        String array = lab.ok("qsub -h -J 1-3 tasks.sh");
        String next = lab.ok("qsub -hold_jid 1 ok.sh");

        lab.ok("qrls 1");

        lab.awaitState(array, "F");
        assertStalledUntilReleased(next, "1[2]");
        assertStalledUntilReleased(lab.ok("qsub -hold_jid 1 ok.sh"), "1[2]");
        assertStalledUntilReleased(lab.ok("qsub -hold_jid 'tasks*' ok.sh"), "1[2]");
        lab.ok("symq verify");
    }

    private void assertStalledUntilReleased(String id, String cause) {
        String release = "qrls " + id.substring(0, id.indexOf('.'));
        assertThat(lab.job(id).path("job_state").asString()).isEqualTo("H");
        assertThat(lab.job(id).path("comment").asString()).contains("job " + cause + " exited with 100", release);
        lab.ok(release);
        assertThat(lab.awaitExit(id)).isZero();
    }

    private String slurm(String dependency) {
        return lab.ok("printf '#!/bin/sh\\n#SBATCH -d %s\\n' | qsub".formatted(dependency));
    }
}
