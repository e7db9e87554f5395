package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real scripts of Slurm and Grid Engine. As in {@link MpiIT}, the jobs have a network with nothing but loopback. */
class DialectsIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void scriptsRunByTheirOwnSystemsRules() {
        lab.write(".bash_profile", "export PROFILE=read PATH=/usr/bin:/bin\n");
        lab.ok("mkdir work; printf '%s' > site.toml; symq init --config site.toml; symq start"
                .formatted("[[field]]\\nhost = \"alpha\"\\nprocessors = 2\\n"));
        lab.write("work/slurm.sh", """
                #!/bin/bash
                #SBATCH --job-name=fit --array=3-4
                #SBATCH --time=10 --mem=64M
                echo $SLURM_JOB_ID $SLURM_ARRAY_JOB_ID $SLURM_ARRAY_TASK_ID $SLURM_JOB_NAME $SLURM_MEM_PER_NODE
                echo ${PWD##*/} $MINE ${PROFILE-unread} $1 >&2
                echo in | srun cat
                srun sh -c 'exit 3'
                """);
        lab.write(
                "work/clean.sh",
                "#!/bin/bash\n#SBATCH --export=NONE -o clean\nsrun /bin/echo ${MINE-unset} $PROFILE\n");
        lab.write("work/login.sh", "#!/bin/bash -l\n#SBATCH -o login\nsrun echo $MINE $PROFILE\n");
        lab.write("work/grid.sh", """
                #!/bin/bash
                #$ -cwd -j y -N grid -S /bin/bash
                #$ -pe smp 2 -t 2-4:2 -hold_jid fit
                echo $JOB_ID $JOB_NAME $NSLOTS $SGE_TASK_ID $SGE_TASK_LAST ${SGE_O_WORKDIR##*/} $SGE_CELL
                cat $PE_HOSTFILE slurm-1_4.out | sed -n '1p;$='
                [[ $(type -p srun) != */slurm-bin/* ]]
                """);
        lab.ok(
                "cd work; export MINE=kept; qsub slurm.sh word; qsub -sync y grid.sh; qsub -S /bin/bash clean.sh; qsub login.sh");
        lab.awaitEmptyQueue();

        assertThat(lab.lines("work/slurm-1_3.out"))
                .containsExactly(
                        "2 1 3 fit 64",
                        "work kept unread word",
                        "in",
                        "srun: error: alpha: task 0: Exited with exit code 3");
        assertThat(lab.ok("qstat -xf '1[3]'")).contains("Exit_status = 3");
        assertThat(lab.lines("work/grid.o3.2"))
                .containsExactly("3 grid 2 2 4 work default", "alpha 2 workq@alpha UNDEFINED", "5");
        assertThat(lab.lines("work/clean")).containsExactly("unset read");
        assertThat(lab.lines("work/login")).containsExactly("kept read");
        assertThat(Lab.INSTALLATION.resolve("bin/srun")).doesNotExist();
    }

    @Test
    void srunAndBothMpisSpanTwoHosts() {
        lab.need("command -v mpicc.mpich && command -v mpicc.openmpi", "needs MPICH and Open MPI");
        lab.need(Lab.ISOLATED + "ip link set lo up", "needs ip, and the right to make a network namespace");
        lab.init(Lab.TWO_HOSTS);
        lab.ok(Lab.ISOLATED + "sh -ec 'ip link set lo up; symq start; SYMQ_HOST=beta symq start'");
        lab.ok("for m in mpich openmpi; do mpicc.$m -o $m '%s'/examples/reduce.c; done".formatted(Lab.CHECKOUT));
        String both = """
                export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
                ranks() { "$@" | sed 's/^rank . host=//; s/ gpus.*//' | sort | xargs; }
                ranks mpiexec.mpich ./mpich
                ranks mpiexec.openmpi ./openmpi
                """;
        lab.write("slurm.sh", "#!/bin/bash\n#SBATCH -N 2 --ntasks-per-node=2 -o slurm -e err\n" + both + """
                ranks srun -n 2 ./mpich
                ranks srun -n 2 ./openmpi
                echo $SLURM_TASKS_PER_NODE $SLURM_NTASKS $SLURM_NNODES
                srun sh -c 'echo $SLURM_PROCID.$SLURM_NODEID.$SLURM_LOCALID' | sort | xargs
                srun -c 2 -n 2 printenv SLURMD_NODENAME | sort | xargs
                """);
        lab.write("grid.sh", "#!/bin/bash\n#$ -pe mpi 4 -o grid -e err2\n" + both);
        lab.ok("qsub slurm.sh; qsub grid.sh");
        lab.awaitEmptyQueue();

        String four = "alpha alpha beta beta sum over 4 ranks: 10";
        String two = "alpha beta sum over 2 ranks: 3";
        assertThat(lab.lines("slurm"))
                .as(() -> lab.ok("cat err"))
                .containsExactly(four, four, two, two, "2(x2) 4 2", "0.0.0 1.0.1 2.1.0 3.1.1", "alpha beta");
        assertThat(lab.lines("grid")).as(() -> lab.ok("cat err2")).containsExactly(four, four);
    }
}
