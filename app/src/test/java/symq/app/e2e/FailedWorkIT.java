package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Finding out what failed, with real jobs. */
class FailedWorkIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void aWaitForAllJobsTellsOfAFailureOnceAndTheListingSaysHow() {
        lab.init(Lab.TWO_HOSTS);
        lab.ok("symq start");
        lab.ok("qsub -J 1-4 -- sh -c 'case $PBS_ARRAY_INDEX in 2) exit 3;; 4) kill -9 $$;; esac'");
        lab.awaitEmptyQueue();

        Lab.Result first = lab.sh("qwait");
        assertThat(first.status()).isEqualTo(1);
        assertThat(first.err()).contains("failed (3): task 2", "killed (KILL): task 4");
        assertThat(lab.sh("qsub -- true >/dev/null; qwait")).isEqualTo(new Lab.Result(0, "", ""));

        lab.ok(
                "qsub -J 1-9 -- sh -c 'touch began; exec sleep 600'; until [ -e began ]; do sleep 0.01; done; qdel '3[]'");
        lab.awaitEmptyQueue();
        assertThat(lab.sh("qwait")).isEqualTo(new Lab.Result(0, "", ""));
        assertThat(lab.ok("qselect --failed | cut -d. -f1").lines()).containsExactly("1[2]", "1[4]");
        assertThat(lab.ok("qstat --ended '3[]' | grep -c ' deleted  *[-a]'")).isEqualTo("9");
    }

    @Test
    void aSlurmJobThatIsRetriedKeepsWhatItsFailedRunsWrote() {
        lab.init("");
        lab.write("job.sh", """
        #!/bin/bash
        echo "run ${SLURM_RESTART_COUNT:-0}"
        $(symq slurm-path)/srun -o step.out echo step
        test "$SLURM_RESTART_COUNT" = 1
        """);
        lab.ok("$(symq slurm-path)/sbatch --wait --retries 1 job.sh");

        assertThat(lab.lines("slurm-1.out.attempt1")).containsExactly("run 0");
        assertThat(lab.lines("slurm-1.out")).containsExactly("run 1");
        assertThat(lab.lines("step.out")).containsExactly("step", "step");
    }

    @Test
    void anArrayWhoseDependencyFailedRunsAgainWhole() {
        lab.init("");
        lab.ok("qsub -h -- false; qsub -J 1-3 -W depend=afterok:1 -- true; qrls 1");
        lab.awaitEmptyQueue();

        assertThat(lab.ok("qsub --again 2 -W depend= -W block=true >/dev/null; qstat --ended 3 | grep -c ' ok '"))
                .isEqualTo("3");
    }
}
