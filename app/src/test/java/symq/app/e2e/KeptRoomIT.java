package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is kept for a job, while it waits and once it runs. */
class KeptRoomIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void writeJob() {
        lab.write("job.sh", """
                #!/bin/sh
                echo $PBS_JOBNAME$PBS_ARRAY_INDEX >>starts
                until [ -e go ] || [ -e go$PBS_ARRAY_INDEX ]; do sleep 0.05; done
                """);
    }

    @Test
    void gpusThatALowerQueuesTasksFreeAreKeptForAnUrgentJob() {
        lab.init("""
                [[field]]
                host = 'alpha'
                processors = 8
                gpus = 4
                [queue.low]
                default = true
                priority = -100
                [queue.urgent]
                priority = 100
                """);
        lab.ok("symq start --gpus 4; qsub -N low -J 1-8 -l ngpus=1,walltime=48:00:00 job.sh");
        lab.awaitLines("starts", 4);
        lab.ok("qsub -N urgent -q urgent -l ngpus=4,walltime=1:00:00 job.sh");

        for (int task = 1; task <= 4; task++) {
            lab.ok("touch go" + task);
            lab.awaitState("1[" + task + "].symq", "X");
        }

        lab.awaitLines("starts", 5);
        assertThat(lab.lines("starts").get(4)).isEqualTo("urgent");
    }

    @Test
    void aJobOnAnotherFieldDoesNotPassOneThatWaitsForTheWholeHost() {
        lab.init("""
                [mode.default]
                policy = 'easy'
                [[field]]
                name = 'left'
                host = 'alpha'
                processors = 2
                [[field]]
                name = 'right'
                host = 'alpha'
                processors = 2
                [queue.left]
                default = true
                fields = ['left']
                [queue.right]
                fields = ['right']
                """);
        lab.ok("symq start; qsub -N first -q right job.sh");
        lab.awaitLines("starts", 1);

        lab.ok("qsub -N whole -l place=exclhost job.sh; qsub -N later -q right job.sh; touch go");

        lab.awaitLines("starts", 3);
        assertThat(lab.lines("starts")).containsExactly("first", "whole", "later");
    }

    @Test
    void anExclusiveJobIsGivenTheProcessorsAndGpusThatItKeepsFromOthers() {
        lab.init("");
        lab.write("whole.sh", "#!/bin/sh\n#SBATCH -N 1 --exclusive\necho $SLURM_CPUS_ON_NODE $CUDA_VISIBLE_DEVICES\n");
        lab.ok("symq start --processors 4 --gpus 2");

        assertThat(lab.ok("qsub --follow whole.sh")).isEqualTo("4 0,1");
        assertThat(lab.ok("qsub --follow -l place=excl -- printenv CUDA_VISIBLE_DEVICES"))
                .isEqualTo("0,1");
    }
}
