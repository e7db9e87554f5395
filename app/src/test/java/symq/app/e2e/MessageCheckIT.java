package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code --check-messages}, with real MPI programs. In messages.c the last rank sends to rank 0, which asks for 96 bytes. */
class MessageCheckIT {
    private static final String SOURCES = Lab.CHECKOUT + "/app/src/test/resources/symq/app/e2e";
    private static final String QSUB = "qsub -V -o out -e err --check-messages ";
    private static final String ON_BOTH = "-l select=2:ncpus=2:mpiprocs=2,place=scatter ";
    private static final String SLURM = "$(symq slurm-path)/";
    private static final int WRONG_MESSAGE = -43;
    private static final int UNCHECKED = -44;
    private static final String NOTHING_CHECKED =
            "symq: the message check met no MPI program; it cannot get into one that is static, setuid or in a container";

    @RegisterExtension
    final Lab lab = new Lab();

    private void startTwoHosts(Mpi mpi, String moreSite) {
        mpi.startSite(lab, Lab.TWO_HOSTS + moreSite, mpi.start("alpha", "") + "; " + mpi.start("beta", ""));
        compile(mpi);
        lab.ok("cc -static -o unchecked '%s/unchecked.c'".formatted(SOURCES));
    }

    private void compile(Mpi mpi) {
        lab.ok("mpicc%s -Wall -Wextra -Werror -o messages '%s/messages.c'".formatted(mpi.suffix, SOURCES));
    }

    private String assertThatJobEnds(String submission, int status, String line) {
        String id = lab.ok(submission);
        assertThat(lab.awaitExit(id)).as(() -> lab.ok("cat out err")).isEqualTo(status);
        assertThat(lab.lines("err")).containsOnlyOnce(line);
        assertThat(lab.job(id).get("comment").asString()).endsWith(line.replace("symq: ", ""));
        return id;
    }

    @ParameterizedTest
    @EnumSource
    void aShortMessageAndALongOneAreNamedAcrossHosts(Mpi mpi) {
        startTwoHosts(mpi, "");
        // Neither hiding the launcher's words nor ignoring its status hides the fault.
        lab.write("job.sh", "mpiexec%s ./messages wildcards 80 2>/dev/null\nexit 0\n".formatted(mpi.suffix));
        assertThatJobEnds(
                QSUB + ON_BOTH + "-d . job.sh", WRONG_MESSAGE, "Proc 3 write 80 bytes to proc 0 instead of 96");

        // Here the receiver is on beta.
        lab.write("job.run", "#PBS --mpi\n2:./messages waitall 200000 | 3,0\n");
        assertThatJobEnds(
                QSUB + "-v SYMQ_MPIEXEC=mpiexec" + mpi.suffix + " job.run",
                WRONG_MESSAGE,
                "Proc 1 write 200000 bytes to proc 0 instead of 96");

        // MPI itself refuses a program that the library cannot get into.
        assertThatJobEnds(
                QSUB
                        + "-v KEEP_BARRIERS=1 -- sh -c 'mpiexec%s -n 1 ./unchecked ./messages badrank 96 2>&1; exit 0'"
                                .formatted(mpi.suffix),
                UNCHECKED,
                NOTHING_CHECKED);
        assertThat(lab.ok("cat out"))
                .contains(
                        mpi == Mpi.INTEL
                                ? "Unable to parse environment variable"
                                : "symq-cannot-check-the-messages-of-this-program");
    }

    /** With no job round it, the library ends the process itself, which is far quicker. */
    @ParameterizedTest
    @EnumSource(names = {"MPICH", "OPEN_MPI_4"})
    void everyWayOfReceivingIsChecked(Mpi mpi) {
        mpi.activate(lab);
        compile(mpi);
        lab.need("command -v gfortran", "needs gfortran");
        lab.ok("mpif90%s -o fortran '%s/messages.f90'".formatted(mpi.suffix, SOURCES));
        lab.write("run", """
                export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_odls_base_sigkill_timeout=0
                export OMPI_MCA_rmaps_base_oversubscribe=1 LD_PRELOAD=%s/native/target/symq-messages.so
                exec mpiexec%s -n 2 "$@" 2>&1
                """.formatted(Lab.CHECKOUT, mpi.suffix));
        String right = lab.ok("sh run ./messages all 96");
        assertThat(right)
                .isEqualTo(lab.ok("sed 's/ LD_PRELOAD.*//' run | sh -s ./messages all 96"))
                .endsWith("cancelled 1, fatal 1, failed 1, handled 1");
        List<String> ways = right.lines()
                .filter(line -> line.endsWith(" 1 7"))
                .map(line -> line.split(" ", -1)[0])
                .toList();
        assertThat(ways).hasSize(27);

        for (String way : ways) {
            for (int bytes : List.of(80, 120)) {
                assertThat(lab.sh("sh run ./messages %s %d".formatted(way, bytes))
                                .out())
                        .as(way)
                        .contains("Proc 1 write %d bytes to proc 0 instead of 96\n".formatted(bytes));
            }
        }
        lab.ok("mpicc%s -fsanitize=address -o sanitized '%s/messages.c'".formatted(mpi.suffix, SOURCES));
        for (String command : List.of("./fortran", "./messages forgotten 80", "./sanitized recv 80")) {
            assertThat(lab.sh("sh run " + command).out())
                    .as(command)
                    .contains("Proc 1 write 80 bytes to proc 0 instead of 96");
        }
        assertThat(lab.sh("sh run ./messages aborting 120").out()).contains("Proc 1 write 120 bytes");
        // Other errors are still MPI's to report.
        Lab.Result other = lab.sh("sh run ./messages badrank 96");
        assertThat(other.status()).isNotZero();
        assertThat(other.out()).doesNotContain("Proc 1 write");
    }

    @Test
    void srunAndLaunchKeysHaveItAndARightProgramNoticesNothing() {
        startTwoHosts(Mpi.OPEN_MPI_4, "\n[launch.strict]\ncheck_messages = true\n");
        assertThatJobEnds(
                "ln -s \"$(command -v qsub)\" strict; ./strict -n 3 -o out -e err --mpi -v SYMQ_MPIEXEC=mpiexec.openmpi messages inter 8",
                WRONG_MESSAGE,
                "Proc 2 write 8 bytes to proc 0 instead of 96");

        // The first host has no rank, the program is loaded as Python would load it, and the variables are thrown away.
        lab.ok("mpicc.openmpi -shared -fPIC -o world.so '%1$s/world.c'; cc -o load '%1$s/load.c' -ldl"
                .formatted(SOURCES));
        lab.write("steps.sh", """
                #!/bin/bash -e
                #SBATCH -N 2 --exclusive --check-messages
                srun -r 1 -N 1 -n 2 ./load ./world.so | sort
                env -i printenv LD_PRELOAD | grep -c symq-messages
                qsub -V -z -o inner -- sh -c 'env | grep -c "symq-messages\\|SYMQ_CHECK\\|symq-cannot"; true'
                """);
        assertThat(lab.awaitExit(lab.ok("qsub -V -o out -e err steps.sh")))
                .as(() -> lab.ok("cat out err"))
                .isZero();
        assertThat(lab.lines("out"))
                .containsExactly(
                        "task 0 is rank 0 of 2, with 2 on its host", "task 1 is rank 1 of 2, with 2 on its host", "1");
        lab.awaitEmptyQueue();
        assertThat(lab.lines("inner")).containsExactly("0");

        lab.write("second.sh", "#!/bin/sh\n#SBATCH -N 2 --exclusive\nsrun -r 1 -N 1 -n 2 ./messages recv 0\nexit 0\n");
        String second =
                assertThatJobEnds(QSUB + "second.sh", WRONG_MESSAGE, "Proc 1 write 0 bytes to proc 0 instead of 96");

        assertThat(lab.ok(SLURM + "scontrol show job " + second.split("\\.", -1)[0]))
                .contains("JobState=FAILED Reason=NonZeroExitCode");

        lab.write("refused.sh", "#!/bin/sh\n#SBATCH -n 2\nsrun --check-messages ./messages recv 96\n");
        assertThat(lab.awaitExit(lab.ok("qsub -V -o out -e err refused.sh"))).isOne();
        assertThat(lab.ok("cat err")).contains("--check-messages is for a whole job");

        // A lone srun makes a job that has no stderr.
        Lab.Result alone = lab.sh(SLURM + "srun --check-messages -n 4 ./messages recv 104");
        assertThat(alone.status()).isNotZero();
        assertThat(alone.err()).contains("Proc 3 write 104 bytes to proc 0 instead of 96");
    }

    @Test
    void aJobThatCannotBeCheckedFailsAndSaysWhy() {
        startTwoHosts(Mpi.MPICH, "");

        lab.write("dlsym.c", """
                #include <dlfcn.h>
                int main(void) { return ((int (*)(void *, void *))dlsym(dlopen("libmpich.so.12", RTLD_NOW), "MPI_Init"))(0, 0); }
                """);
        lab.ok("cc -o dlsym dlsym.c -ldl");

        assertThatJobEnds(QSUB + "-- true", UNCHECKED, NOTHING_CHECKED);
        assertThatJobEnds(
                QSUB + "-- ./dlsym",
                UNCHECKED,
                "symq: cannot check the messages of dlsym: its MPI is linked statically, or is called through dlsym; link it to a shared MPI library");

        assertThatJobEnds(
                QSUB + "-- mpiexec.mpich -n 1 ./messages recv 96 : -n 1 ./unchecked ./messages recv 96",
                UNCHECKED,
                "symq: cannot check the messages of messages: process 1 runs without the check, as it would if ssh or a container had started it");
    }
}
