package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The names are those that Slurm 22.05 and Grid Engine 8.1.9 were seen to set, later Slurms' too, and PBS's. */
class DialectVariablesIT {
    private static final String OF_SLURM_JOB = """
            ENVIRONMENT HOSTNAME TMPDIR SLURMD_NODENAME SLURM_CLUSTER_NAME SLURM_CONF SLURM_CPUS_ON_NODE SLURM_GTIDS
            SLURM_JOBID SLURM_JOB_ACCOUNT SLURM_JOB_CPUS_PER_NODE SLURM_JOB_GID SLURM_JOB_ID SLURM_JOB_NAME
            SLURM_JOB_NODELIST SLURM_JOB_NUM_NODES SLURM_JOB_PARTITION SLURM_JOB_QOS SLURM_JOB_UID SLURM_JOB_USER
            SLURM_LOCALID SLURM_NNODES SLURM_NODEID SLURM_NODELIST SLURM_NODE_ALIASES SLURM_PRIO_PROCESS SLURM_PROCID
            SLURM_SUBMIT_DIR SLURM_SUBMIT_HOST SLURM_TASKS_PER_NODE SLURM_TASK_PID SLURM_TOPOLOGY_ADDR
            SLURM_TOPOLOGY_ADDR_PATTERN SLURM_WORKING_CLUSTER SLURM_JOB_START_TIME SLURM_JOB_END_TIME
            SLURM_OOM_KILL_STEP
            """;
    private static final String OF_SLURM_STEP = """
            SLURM_DISTRIBUTION SLURM_LAUNCH_NODE_IPADDR SLURM_NPROCS SLURM_NTASKS SLURM_SRUN_COMM_HOST
            SLURM_SRUN_COMM_PORT SLURM_STEPID SLURM_STEP_ID SLURM_STEP_LAUNCHER_PORT SLURM_STEP_NODELIST
            SLURM_STEP_NUM_NODES SLURM_STEP_NUM_TASKS SLURM_STEP_TASKS_PER_NODE SLURM_UMASK SRUN_DEBUG
            SLURM_JOB_GROUP
            """;
    private static final String OF_GRID_ENGINE = """
            ARC ENVIRONMENT HOSTNAME JOB_ID JOB_NAME JOB_SCRIPT NHOSTS NQUEUES NSLOTS QUEUE REQNAME REQUEST RESTARTED
            SGE_ACCOUNT SGE_ARCH SGE_BINARY_PATH SGE_CELL SGE_CWD_PATH SGE_JOB_SPOOL_DIR SGE_O_HOME SGE_O_HOST
            SGE_O_LOGNAME SGE_O_PATH SGE_O_WORKDIR SGE_ROOT SGE_STDERR_PATH SGE_STDIN_PATH SGE_STDOUT_PATH
            SGE_TASK_FIRST SGE_TASK_ID SGE_TASK_LAST SGE_TASK_STEPSIZE TMP TMPDIR
            """;
    private static final String OF_PBS = """
            ENVIRONMENT NCPUS OMP_NUM_THREADS TMPDIR PBS_ENVIRONMENT PBS_JOBCOOKIE PBS_JOBDIR PBS_JOBID PBS_JOBNAME
            PBS_MOMPORT PBS_NODEFILE PBS_NODENUM PBS_NP PBS_NUM_NODES PBS_NUM_PPN PBS_O_HOME PBS_O_HOST PBS_O_LANG
            PBS_O_LOGNAME PBS_O_PATH PBS_O_QUEUE PBS_O_SYSTEM PBS_O_WORKDIR PBS_QUEUE PBS_SERVER PBS_TASKNUM
            PBS_VNODENUM
            """;

    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void noVariableIsMissingSoACleanUpLineRemovesOnlyItsOwn() {
        lab.init("");
        lab.ok("mkdir -p scratch/precious");
        run("tidy", "#SBATCH -J tidy\nW=scratch/$SLURM_JOBID; mkdir -p \"$W\"; rm -rf \"$W\"\n");
        assertThat(lab.ok("find . -name precious")).isEqualTo("./scratch/precious");

        run("slurm", """
                #SBATCH -J fit -t 10
                env >job; echo $$ >pid
                srun env >step
                test $((SLURM_JOB_END_TIME - SLURM_JOB_START_TIME)) = 600
                test $SLURM_JOB_START_TIME -le $(date +%s) -a $SLURM_JOB_START_TIME -ge $(stat -c %Y slurm.sh)
                test $(srun printenv SLURM_JOB_GROUP) = $(id -gn)
                """);
        run("grid", "#$ -N grid\nenv >grid; cmp $0 $JOB_SCRIPT\n");
        lab.ok("echo 'ignore = [\"jobfs\"]' | symq apply -");
        run("pbs", "#PBS -l jobfs=1gb\nenv >pbs; test $PBS_JOBFS = $TMPDIR\n");

        assertThat(variables("job"))
                .containsKeys(words(OF_SLURM_JOB))
                .containsEntry("SLURM_JOBID", "2")
                .containsEntry("SLURM_NODELIST", "alpha")
                .containsEntry("SLURM_TASK_PID", lab.ok("cat pid"))
                .doesNotContainKeys(words(OF_SLURM_STEP));
        assertThat(variables("step")).containsKeys(words(OF_SLURM_JOB + OF_SLURM_STEP));
        assertThat(variables("grid")).containsKeys(words(OF_GRID_ENGINE)).doesNotContainKey("OMP_NUM_THREADS");
        assertThat(variables("pbs")).containsKeys(words(OF_PBS));
    }

    @Test
    void countsAreSetOnlyIfAskedForAndEachStepHasANumber() {
        lab.init(Lab.TWO_HOSTS);
        lab.ok("symq start; SYMQ_HOST=beta symq start");
        String show =
                "echo ${SLURM_NTASKS--} ${SLURM_NTASKS_PER_NODE--} ${SLURM_CPUS_PER_TASK--} ${OMP_NUM_THREADS--}\n";

        assertThat(run("none", "#SBATCH -N 2\n" + show)).containsExactly("- - - -");
        assertThat(run("one", "#SBATCH -n 1 -c 1\n" + show)).containsExactly("1 - 1 -");
        assertThat(run("threads", "#SBATCH -c 2\n" + show)).containsExactly("- - 2 -");
        assertThat(run("own", "#SBATCH -N 1 -n 2 --export=ALL,OMP_NUM_THREADS=7\n" + show))
                .containsExactly("2 - - 7");
        assertThat(run("each", "#SBATCH -N 2 --ntasks-per-node=2\n" + show + """
                        srun -n 3 sh -c 'echo $SLURM_STEP_ID $SLURM_PROCID $SLURM_NODEID $SLURM_GTIDS \\
                            $SLURM_STEP_NODELIST $SLURM_STEP_TASKS_PER_NODE $(($SLURM_TASK_PID == $$))' | sort
                        for i in 1 2 3; do srun -Q -n 1 printenv SLURM_STEP_ID & done | sort | xargs
                        pbs_tmrsh beta srun -n 1 printenv SLURM_STEP_ID
                        """))
                .containsExactly(
                        "4 2 - -",
                        "0 0 0 0,1 alpha,beta 2,1 1",
                        "0 1 0 0,1 alpha,beta 2,1 1",
                        "0 2 1 2 alpha,beta 2,1 1",
                        "1 2 3",
                        "4");
    }

    @Test
    void anExclusiveJobHasAllTheCpusAndGpusOfItsHost() {
        lab.need("(($(nproc) >= 2))", "needs two CPUs");
        lab.init("[[field]]\nhost = \"alpha\"\nprocessors = 2\ngpus = 2\n");
        lab.ok("symq start");
        String show = "echo $(nproc) $CUDA_VISIBLE_DEVICES\n";

        assertThat(run("slurm", "#SBATCH -N 1 --exclusive\n" + show + """
                        echo $SLURM_CPUS_ON_NODE $SLURM_JOB_CPUS_PER_NODE $SLURM_TASKS_PER_NODE $SLURM_JOB_GPUS
                        srun nproc
                        srun -n 2 printenv SLURM_PROCID | sort | xargs
                        """))
                .containsExactly("2 0,1", "2 2 2 0,1", "2", "0 1");
        assertThat(run("tasks", "#SBATCH -N 1 -n 2\n" + show)).containsExactly("2");
        for (String sharing : List.of("excl", "exclhost")) {
            assertThat(run(sharing, "#PBS -l select=1,place=" + sharing + "\n" + show + "echo $NCPUS\n"))
                    .containsExactly("2 0,1", "2");
        }
    }

    /** Gives the output of a script, which must succeed. */
    private List<String> run(String name, String text) {
        lab.write(name + ".sh", "#!/bin/bash -e\n" + text);
        Lab.Result result = lab.sh("qsub -W block=true -j oe -o %1$s.out %1$s.sh".formatted(name));
        List<String> output = lab.lines(name + ".out");
        assertThat(result.status()).as("%s%s", result.err(), output).isZero();
        return output;
    }

    /** Those that have a value, in a file that {@code env} wrote. */
    private Map<String, String> variables(String file) {
        return lab.lines(file).stream()
                .filter(line -> line.matches("\\w+=.+"))
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    private static String[] words(String text) {
        return text.strip().split("\\s+", -1);
    }
}
