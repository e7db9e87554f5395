package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A plain mpiexec, and srun, with each MPI. The daemons, and so the jobs, have a network that leads nowhere, and no sshd. */
class MpiIT {
    /** Keeps stderr apart, since Open MPI now and then warns there of a harmless race of its own. */
    private static final String QSUB = "qsub -e err -V ";

    @RegisterExtension
    final Lab lab = new Lab();

    @ParameterizedTest
    @EnumSource
    void ranksOnTwoHostsReduceAndHaveTheirOwnHostsVariables(Mpi mpi) {
        mpi.startSite(lab, """
                [[field]]
                host = "alpha"
                processors = 2
                gpus = 1
                [[field]]
                host = "beta"
                processors = 2
                gpus = 2
                """, mpi.start("alpha", "") + "; " + mpi.start("beta", ""));
        lab.ok("cp '%s'/examples/{reduce.c,mpi.pbs} .".formatted(Lab.CHECKOUT));

        String id = lab.ok(QSUB + "-j n -o out -v MPI=" + mpi.suffix
                + " -l select=1:host=alpha:ncpus=2:mpiprocs=2:ngpus=1+1:host=beta:ncpus=2:mpiprocs=2:ngpus=2 mpi.pbs");

        assertThat(lab.awaitExit(id)).as(() -> lab.ok("cat out err")).isZero();
        assertThat(lab.lines("out").stream().map(line -> line.replaceFirst("=/.*/(alpha|beta)\\..*/tmp$", "=$1")))
                .containsExactlyInAnyOrder(
                        "rank 0 host=alpha gpus=0 tmpdir=alpha",
                        "rank 1 host=alpha gpus=0 tmpdir=alpha",
                        "rank 2 host=beta gpus=0,1 tmpdir=beta",
                        "rank 3 host=beta gpus=0,1 tmpdir=beta",
                        "sum over 4 ranks: 10");

        lab.ok("mpicc%s -o reduce reduce.c".formatted(mpi.suffix));
        assertThatSlurmsVariablesMisleadNothing(mpi);
        assertThatGridEnginesVariablesMisleadNothing(mpi);
        assertThatSrunGivesOneWorldOrSaysWhyNot(mpi);
    }

    private void assertThatSlurmsVariablesMisleadNothing(Mpi mpi) {
        lab.write("slurm.sh", """
                #!/bin/bash -e
                #SBATCH -N 2 --exclusive
                mpirun%1$s ./reduce | cut -d' ' -f3,4 | sort | xargs
                srun -n 3 --mpi=pmix sh -c \
                    './reduce >/dev/null && echo $SLURM_PROCID $SLURM_LOCALID $SLURM_NODEID $SLURM_GTIDS $SLURM_STEP_GPUS' | sort
                ./reduce | grep sum
                srun -n 1 --mpi=none ./reduce | grep sum
                """.formatted(mpi.suffix));
        assertThat(lab.awaitExit(lab.ok(QSUB + "-o slurm slurm.sh")))
                .as(() -> lab.ok("cat slurm err"))
                .isZero();
        assertThat(lab.lines("slurm"))
                .as(() -> lab.ok("cat err"))
                .containsExactly(
                        "4 ranks: host=alpha gpus=0 host=alpha gpus=0 host=beta gpus=0,1 host=beta gpus=0,1",
                        "0 0 0 0,1 0",
                        "1 1 0 0,1 0",
                        "2 0 1 2 0,1",
                        "sum over 1 ranks: 1",
                        "sum over 1 ranks: 1");
    }

    /** The program that srun sees is not linked to MPI, as Python is not. */
    private void assertThatSrunGivesOneWorldOrSaysWhyNot(Mpi mpi) {
        lab.ok("""
                sources='%s/app/src/test/resources/symq/app/e2e'
                mpicc%s -shared -fPIC -o world.so "$sources/world.c"
                cc -o load "$sources/load.c" -ldl
                """.formatted(Lab.CHECKOUT, mpi.suffix));
        lab.write("steps.sh", """
                #!/bin/bash
                #SBATCH -N 2 --exclusive
                srun -n 4 timeout 100 ./load ./world.so | sort
                srun -n 2 ./load ./world.so abort 2>aborted || echo aborted
                srun -N 1 -n 2 --mpi=none ./load ./world.so | sort
                """);

        lab.awaitExit(lab.ok(QSUB + "-o steps steps.sh"));

        assertThat(lab.lines("steps"))
                .as(() -> lab.ok("cat err aborted"))
                .filteredOn(line -> !line.contains("UCX") && !line.startsWith("MPI startup()"))
                .containsExactly(
                        "task 0 is rank 0 of 4, with 2 on its host",
                        "task 1 is rank 1 of 4, with 2 on its host",
                        "task 2 is rank 2 of 4, with 2 on its host",
                        "task 3 is rank 3 of 4, with 2 on its host",
                        "aborted",
                        "task 0 is rank 0 of 1, with 1 on its host",
                        "task 1 is rank 0 of 1, with 1 on its host");
        assertThat(lab.ok("cat aborted")).containsIgnoringCase("MPI_Abort");
    }

    private void assertThatGridEnginesVariablesMisleadNothing(Mpi mpi) {
        lab.write(
                "grid.sh",
                "#!/bin/bash\n#$ -pe mpi 4\nmpirun%s printenv SYMQ_HOST | sort | xargs\n".formatted(mpi.suffix));
        lab.awaitExit(lab.ok(QSUB + "-o grid grid.sh"));
        assertThat(lab.lines("grid")).as(() -> lab.ok("cat err")).containsExactly("alpha alpha beta beta");
    }

    @ParameterizedTest
    @EnumSource
    void twoJobsOnOneHostKeepToTheirOwnCpus(Mpi mpi) {
        lab.need("(($(nproc) >= 2))", "needs two CPUs");
        // A cpuset would hold the ranks in, whatever MPI did.
        lab.environment.put("SYMQ_CGROUP", "none");
        mpi.startSite(lab, "", mpi.start("alpha", "--processors 2"));
        lab.write("job.sh", """
                #!/bin/bash
                grep Cpus_allowed_list /proc/self/status
                mpiexec%1$s grep Cpus_allowed_list /proc/self/status
                mpiexec%1$s -n 3 grep Cpus_allowed_list /proc/self/status | uniq -c | cut -c7-
                echo >>done
                until (($(wc -l <done) == 2)); do sleep 0.02; done
                """.formatted(mpi.suffix));

        lab.ok("for n in 1 2; do " + QSUB + "-o out$n -l ncpus=1 job.sh; done");
        lab.awaitEmptyQueue();

        String first = lab.lines("out1").getFirst();
        String second = lab.lines("out2").getFirst();
        assertThat(first).matches("Cpus_allowed_list:\\s+\\d+").isNotEqualTo(second);
        assertThat(lab.ok("cat out1 out2").lines())
                .containsExactly(first, first, "3 " + first, second, second, "3 " + second);
    }

    @ParameterizedTest
    @EnumSource
    void aRunFilesNumbersAreItsRanksThoughTheyGoBackAndForthBetweenHosts(Mpi mpi) {
        mpi.startSite(lab, Lab.TWO_HOSTS, mpi.start("alpha", "") + "; " + mpi.start("beta", ""));
        lab.ok("mpicc%s -o reduce '%s'/examples/reduce.c".formatted(mpi.suffix, Lab.CHECKOUT));
        lab.write("job.run", """
                #PBS --mpi
                3:sh -c 'test "$1" != $SYMQ_RANK || exit 9; ./reduce | sed "s/ gpus.*/ $SYMQ_RANK $SYMQ_PROCESSOR/"' sh WHO | 3,0,2
                """);
        String qsub = QSUB + "-v SYMQ_MPIEXEC=mpiexec" + mpi.suffix;

        String id = lab.ok(qsub + " -o out job.run");

        assertThat(lab.awaitExit(id)).as(() -> lab.ok("cat out err")).isZero();
        assertThat(lab.lines("out"))
                .containsExactlyInAnyOrder(
                        "rank 0 host=beta 0 3", "rank 1 host=alpha 1 0", "rank 2 host=beta 2 2", "sum over 3 ranks: 6");

        // It fails before MPI_Init, where the others wait for it.
        assertThat(lab.awaitExit(lab.ok("sed s/WHO/1/ job.run | " + qsub + " --runfile")))
                .isEqualTo(9);
        assertThat(lab.lines("err")).contains("symq: process 1 (sh) on alpha exited with status 9, which ends the job");
    }
}
