package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A plain mpiexec of each MPI. The daemons, and so the jobs, have a network with nothing but loopback, and no sshd. */
class MpiIT {
    /** Keeps stderr apart, since Open MPI now and then warns there of a harmless race of its own. */
    private static final String QSUB = "qsub -e err -v OMPI_ALLOW_RUN_AS_ROOT=1,OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 ";

    @RegisterExtension
    final Lab lab = new Lab();

    @ParameterizedTest
    @ValueSource(strings = {"mpich", "openmpi"})
    void ranksOnTwoHostsReduceAndHaveTheirOwnHostsVariables(String mpi) {
        start(mpi, """
                [[field]]
                host = "alpha"
                processors = 2
                gpus = 1
                [[field]]
                host = "beta"
                processors = 2
                gpus = 2
                """, "symq start; SYMQ_HOST=beta symq start");
        lab.ok("cp '%s'/examples/{reduce.c,mpi.pbs} .".formatted(Lab.CHECKOUT));

        String id = lab.ok(QSUB + "-j n -o out -v MPI=." + mpi
                + " -l select=1:host=alpha:ncpus=2:mpiprocs=2:ngpus=1+1:host=beta:ncpus=2:mpiprocs=2:ngpus=2 mpi.pbs");

        assertThat(lab.awaitExit(id)).as(() -> lab.ok("cat out err")).isZero();
        assertThat(lab.lines("out").stream().map(line -> line.replaceFirst("=/.*/(alpha|beta)\\..*/tmp$", "=$1")))
                .containsExactlyInAnyOrder(
                        "rank 0 host=alpha gpus=0 tmpdir=alpha",
                        "rank 1 host=alpha gpus=0 tmpdir=alpha",
                        "rank 2 host=beta gpus=0,1 tmpdir=beta",
                        "rank 3 host=beta gpus=0,1 tmpdir=beta",
                        "sum over 4 ranks: 10");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpich", "openmpi"})
    void twoJobsOnOneHostKeepToTheirOwnCpus(String mpi) {
        lab.need("(($(nproc) >= 2))", "needs two CPUs");
        start(mpi, "", "symq start --processors 2");
        lab.write("job.sh", """
                #!/bin/bash
                grep Cpus_allowed_list /proc/self/status
                mpiexec.%s grep Cpus_allowed_list /proc/self/status
                echo >>done
                until (($(wc -l <done) == 2)); do sleep 0.02; done
                """.formatted(mpi));

        lab.ok("for n in 1 2; do " + QSUB + "-o out$n -l ncpus=1 job.sh; done");
        lab.awaitEmptyQueue();

        String first = lab.lines("out1").getFirst();
        String second = lab.lines("out2").getFirst();
        assertThat(first).matches("Cpus_allowed_list:\\s+\\d+").isNotEqualTo(second);
        assertThat(lab.lines("out1")).containsExactly(first, first);
        assertThat(lab.lines("out2")).containsExactly(second, second);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpich", "openmpi"})
    void aRunFilesNumbersAreItsRanksThoughTheyGoBackAndForthBetweenHosts(String mpi) {
        start(mpi, Lab.TWO_HOSTS, "symq start; SYMQ_HOST=beta symq start");
        lab.ok("mpicc.%s -o reduce '%s'/examples/reduce.c".formatted(mpi, Lab.CHECKOUT));
        lab.write("job.run", """
                #PBS --mpi
                3:sh -c 'test "$1" != $SYMQ_RANK || exit 9; ./reduce | sed "s/ gpus.*/ $SYMQ_RANK $SYMQ_PROCESSOR/"' sh WHO | 3,0,2
                """);
        String qsub = QSUB + "-v SYMQ_MPIEXEC=mpiexec." + mpi;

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

    private void start(String mpi, String site, String daemons) {
        lab.need("command -v mpiexec.%s && command -v mpicc.%s".formatted(mpi, mpi), "needs " + mpi);
        lab.need(Lab.ISOLATED + "ip link set lo up", "needs ip, and the right to make a network namespace");
        lab.init(site);
        lab.ok(Lab.ISOLATED + "sh -ec 'ip link set lo up; " + daemons + "'");
    }
}
