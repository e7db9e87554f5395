package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.app.tasks.mpi.MpiPrefix;
import symq.app.tasks.mpi.MpiType;
import symq.model.AttemptId;

/** {@code symq-pmi} with no daemon: a shell starts the tasks, and mostly speaks for MPI too. {@link MpiIT} has the real ones. */
class PmiIT {
    private static final List<String> CYCLIC = List.of("alpha", "beta", "alpha");
    private static final List<String> ONE_HOST = List.of("alpha", "alpha");

    private static final String WORDS = """
            ask() { echo "cmd=$*" >&3; read -r answer <&3; }
            init() { exec 3<>"/dev/tcp/${PMI_PORT/://}"; ask init pmi_version=1 pmi_subversion=1; }
            finalize() { ask finalize; exec 3>&-; }
            """;

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void makeStreams() {
        lab.ok("mkdir -p $SYMQ_SPOOL/streams");
    }

    @Test
    void tasksThatNeverCallKeepTheirOwnProcessAndLeaveNothingBehind() {
        Lab.Result result = step(MpiType.ANY, CYCLIC, """
                read -r children </proc/$$/task/$$/children
                echo "$SLURM_PROCID [$children] $(($$ == STARTED)) ${PMI_RANK-unset} $(ls /proc/self/fd | xargs)"
                exit $SLURM_PROCID
                """);

        assertThat(result.err()).isEmpty();
        assertThat(result.out().lines())
                .containsExactly(
                        "0 [] 1 unset 0 1 2 3", "1 [] 1 unset 0 1 2 3", "2 [] 1 unset 0 1 2 3", "statuses 0 1 2");
        Lab.await(() -> lab.ok("ls $SYMQ_SPOOL/streams").isEmpty());
    }

    @Test
    void slurmsOwnLibraryFindsTheDescriptor() {
        lab.need("/sbin/ldconfig -p | grep libpmi2.so.0", "needs libpmi2");
        lab.ok("cc -o client '%s/app/src/test/resources/symq/app/e2e/pmi2-client.c' -l:libpmi2.so.0"
                .formatted(Lab.CHECKOUT));

        Lab.Result result = step(MpiType.PMI2, CYCLIC, "./client");

        assertThat(result.out().lines())
                .as(result.err())
                .containsExactly(
                        "0/3 v;=1 key0 (vector,(0,2,1),(0,1,1))",
                        "1/3 v;=2 key1 (vector,(0,2,1),(0,1,1))",
                        "2/3 v;=0 key0 (vector,(0,2,1),(0,1,1))",
                        "statuses 0 0 0");
    }

    @Test
    void eachOfTwoProgramsInTurnGetsWhatItsOwnRanksPut() {
        Lab.Result result = step(MpiType.ANY, CYCLIC, """
                for run in a b; do
                  init; ask put key=k$SLURM_PROCID value=$run$SLURM_PROCID; ask barrier_in
                  ask get key=k$(((SLURM_PROCID + 1) % 3)); got+=(${answer##*=}); finalize
                done
                echo $SLURM_PROCID ${got[@]}
                """);

        assertThat(result.out().lines()).containsExactly("0 a1 b1", "1 a2 b2", "2 a0 b0", "statuses 0 0 0");
    }

    @Test
    void aTaskThatEndsWithoutCallingEndsThoseThatWaitForItOnAnotherHost() {
        Lab.Result result = step(MpiType.ANY, CYCLIC, "((SLURM_PROCID == 1)) && exit; init; ask barrier_in");

        assertThat(result.out()).isEqualTo("statuses 137 0 137\n");
        assertThat(result.err()).contains("srun: error: alpha: task 1 is gone without calling MPI_Init");
    }

    @Test
    void aRankThatDiesBehindAWrapperThatLivesOnEndsTheStep() {
        Lab.Result result =
                step(MpiType.ANY, CYCLIC, "(init; ask barrier_in; ((SLURM_PROCID == 1)) || finalize); sleep 999");

        assertThat(result.out()).isEqualTo("statuses 137 137 137\n");
        assertThat(result.err())
                .contains("alpha: task 1 ended without MPI_Finalize", "beta: task 1 ended without MPI_Finalize");
    }

    @Test
    void aTaskIsOneRankUnlessItIsTheOnlyOne() {
        String twoAtOnce = """
                init; ask put key=card value=outer
                (init; ask put key=card value=inner; ask barrier_in; finalize)
                ask barrier_in; ask get key=card; echo "${answer##*=}"; finalize
                """;

        assertThat(step(MpiType.ANY, List.of("alpha"), twoAtOnce).out()).isEqualTo("outer\nstatuses 0\n");
        assertThat(step(MpiType.ANY, ONE_HOST, twoAtOnce).err()).contains("began a second MPI program");
    }

    @Test
    void whatCannotBeServedEndsTheStepAndSaysWhy() {
        assertThat(step(MpiType.ANY, ONE_HOST, "init; ask publish_name service=a port=b")
                        .err())
                .contains("asked for PMI's 'publish_name', which srun does not offer");
        assertThat(step(MpiType.ANY, ONE_HOST, "init; printf %070000d 0 >&3; sleep 999")
                        .err())
                .contains("sent a PMI request of over 65536 bytes");

        lab.environment.put("SYMQ_PMIX_LIBRARY", "/no/libpmix.so");
        Lab.Result result = step(MpiType.ANY, ONE_HOST, "exec 3<>/dev/tcp/${PMI_PORT/://}; echo pmix >&3; read <&3");
        assertThat(result.out()).isEqualTo("statuses 137 137\n");
        assertThat(result.err()).contains("needs a PMIx server, which cannot be started: /no/libpmix.so");
    }

    @Test
    void theOwnerCanHaveSeparateCopies() {
        lab.environment.put("SLURM_STEP_ID", "0");

        assertThat(step(MpiType.NONE, ONE_HOST, "env | grep -c 'PMI\\|STEP_ID'").out())
                .isEqualTo("0\n0\nstatuses 1 1\n");
    }

    @Test
    void anotherUsersCallGetsNoAnswerAndEndsNothing() {
        lab.need("[ $(id -u) = 0 ] && command -v setpriv", "needs root, to be another user");

        Lab.Result result = step(MpiType.ANY, ONE_HOST, """
                setpriv --reuid nobody --regid nogroup --clear-groups bash -c \
                    "trap '' PIPE; $(declare -f ask init); init; echo \\"other [\\$answer]\\"; ask abort" 2>/dev/null
                init; ask barrier_in; echo "$answer"; finalize
                """);

        assertThat(result.out().lines())
                .containsExactly("cmd=barrier_out", "cmd=barrier_out", "other []", "other []", "statuses 0 0");
    }

    @Test
    void theOwnPortOfLibpmixAnswersNobody() {
        lab.need("command -v mpicc.openmpi ss", "needs Open MPI and ss");
        lab.ok("mpicc.openmpi -o reduce '%s'/examples/reduce.c".formatted(Lab.CHECKOUT));
        lab.need(Lab.ISOLATED + "ip link set lo up", "needs ip, and the right to make a network namespace");

        Lab.Result result =
                step(Lab.ISOLATED + "sh -c 'ip link set lo up; exec \"$@\"' - ", MpiType.ANY, List.of("alpha"), """
                ./reduce | grep sum
                for port in $(ss -Hltn | awk '{print $4}' | grep -vxF "$PMI_PORT"); do
                  timeout 0.3 bash -c "exec 3<>/dev/tcp/${port/://}"; echo "timeout says $?"
                done
                """);

        assertThat(result.out().lines())
                .as(result.err())
                .containsExactly("sum over 1 ranks: 1", "timeout says 124", "statuses 0");
    }

    private Lab.Result step(MpiType type, List<String> hosts, String task) {
        return step("", type, hosts, task);
    }

    /** The output is the tasks', sorted, and then their statuses. */
    private Lab.Result step(String wrapper, MpiType type, List<String> hosts, String task) {
        var random = new Random();
        MpiPrefix prefix = MpiPrefix.of(
                type,
                AttemptId.parse("1-1").orElseThrow(),
                hosts,
                lab.environment,
                () -> HexFormat.of().toHexDigits(random.nextLong()));
        lab.write("task.sh", WORDS + task);
        List<String> script = new ArrayList<>(List.of(": >out"));
        prefix.variables().forEach((name, value) -> script.add("export %s='%s'".formatted(name, value)));
        String words = String.join(" ", prefix.words())
                .replace("/proc/self/exe", "'" + Lab.INSTALLATION.resolve("libexec/symq-relay") + "'");
        for (int rank = 0; rank < hosts.size(); rank++) {
            int local = Collections.frequency(hosts.subList(0, rank), hosts.get(rank));
            script.add(
                    "(export SLURM_PROCID=%d SLURM_LOCALID=%d STARTED=$BASHPID; exec setsid %s /bin/bash task.sh) >>out & tasks+=($!)"
                            .formatted(rank, local, words));
        }
        script.add(
                "for task in ${tasks[@]}; do wait $task; statuses+=($?); done; sort out; echo statuses ${statuses[@]}");
        lab.write("step.sh", String.join("\n", script));
        return lab.sh(wrapper + "bash step.sh");
    }
}
