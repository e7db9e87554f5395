package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The warning signal on two hosts, and a job that goes on in a new run. */
class WarningsIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void tasksOnEveryHostAreWarnedAndTheirJobRequeuesItselfMoreOftenThanTheSiteReruns() {
        lab.init("max_reruns = 0\n");
        lab.ok("symq start --processors 1; SYMQ_HOST=beta symq start --processors 1");
        lab.write("task.sh", """
                trap 'echo $SLURMD_NODENAME >>warned' USR1
                sleep 600 & echo up >>ups
                wait
                [[ $SLURM_PROCID == 0 ]] || exit 0
                until [[ $(wc -l <warned) == 2 ]]; do sleep 0.02; done
                trap 'ended=yes' TERM
                scontrol requeue $SLURM_JOB_ID
                echo "scontrol gave $?" >asked
                until [[ $ended ]]; do sleep 0.02; done
                """);
        lab.write("job.sh", """
                #!/bin/bash
                #SBATCH -N 2 -t 60 --signal=USR1@600 -o out --open-mode=append
                trap 'echo script >>warned' USR1
                echo "run ${SLURM_RESTART_COUNT:-0}"
                [[ $SLURM_RESTART_COUNT ]] || srun bash task.sh
                """);
        String id = lab.ok("$(symq slurm-path)/sbatch --parsable job.sh");
        lab.awaitLines("ups", 2);

        lab.ok("qalter -l walltime=601 " + id);

        assertThat(lab.awaitExit(id + ".symq")).isZero();
        assertThat(lab.lines("warned")).containsExactlyInAnyOrder("alpha", "beta");
        assertThat(lab.lines("asked")).containsExactly("scontrol gave 0");
        assertThat(lab.lines("out"))
                .startsWith("run 0")
                .anyMatch(line -> line.matches(".*JOB 1 ON \\w+ CANCELLED AT .* DUE TO JOB REQUEUE.*"))
                .endsWith("run 1");
    }

    @Test
    void aJobThatIsLengthenedAfterItsWarningIsWarnedAgain() {
        lab.init("");
        lab.write("job.sh", """
        #!/bin/bash
        trap 'echo >>warned' USR1
        trap 'echo >>heard' WINCH
        echo >up
        until [[ -e warned && $(wc -l <warned) == 2 ]]; do sleep 0.02; done
        """);
        String id = lab.ok("qsub -d . -l walltime=9000 --signal USR1@600 job.sh");
        lab.awaitLines("up", 1);
        lab.ok("qalter -l walltime=601 " + id);
        lab.awaitLines("warned", 1);

        // The signal follows the change, so its host has then heard of the longer walltime.
        lab.ok("qalter -l walltime=9000 %1$s; qsig -s WINCH %1$s".formatted(id));
        lab.awaitLines("heard", 1);
        lab.ok("qalter -l walltime=601 " + id);

        assertThat(lab.awaitExit(id)).isZero();
    }
}
