package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.model.outcome.ExitStatus;

/** Hosts join, drain, fail and leave. */
class HostsIT {
    private static final String QUICK = "manager_timeout = '2s'\nhost_timeout = '3s'\n";

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void writeJob() {
        lab.write("job.sh", """
                #!/bin/sh
                echo $PBS_JOBID $SYMQ_HOST $SYMQ_ATTEMPT $$ >>starts
                echo attempt $SYMQ_ATTEMPT
                until [ -e go ]; do sleep 0.05; done
                """);
    }

    private long pidOfStart(int index) {
        return Long.parseLong(lab.lines("starts").get(index).split(" ", -1)[3]);
    }

    @Test
    void anyMixOfRolesIsOneMachine() {
        lab.init("");
        lab.on("worker", "symq start --role handler --processors 1");
        String id = lab.on("login", "qsub -- sh -c 'echo $SYMQ_HOST >>where; qsub -- sh -c \"echo inner >>where\"'");
        assertThat(lab.job(id).path("job_state").asString())
                .as("with no manager")
                .isEqualTo("Q");

        lab.on("head", "symq start --role manager");

        lab.awaitLines("where", 2);
        assertThat(lab.lines("where")).containsExactly("worker", "inner");
        assertThat(lab.json("symq status --json")
                        .path("daemons")
                        .valueStream()
                        .map(daemon -> daemon.path("host").asString() + daemon.path("roles")))
                .containsExactly("head[\"manager\"]", "worker[\"handler\"]");
    }

    @Test
    void gpusGoBySlotAndOtherJobsKeepAwayFromThem() {
        lab.init("""
                [[field]]
                host = 'alpha'
                processors = 4
                gpus = 2
                gpu_model = 'NVIDIA A100'
                [[field]]
                host = 'beta'
                processors = 1
                """);
        lab.ok("symq start --gpus 2; SYMQ_HOST=beta symq start");
        lab.write(
                "show.sh",
                "#!/bin/sh\necho $SYMQ_HOST \"[${CUDA_VISIBLE_DEVICES-unset}]\" >>seen\nuntil [ -e go ]; do sleep 0.05; done\n");

        lab.ok("qsub show.sh; for n in 1 2 3; do qsub -l select=1:ngpus=1:gpu_model=a100 show.sh; done");

        lab.awaitLines("seen", 3);
        assertThat(lab.job("4.symq").path("job_state").asString()).isEqualTo("Q");
        assertThat(lab.lines("seen")).hasSize(3).doesNotHaveDuplicates().contains("beta []");
        assertThat(lab.lines("seen"))
                .filteredOn(line -> line.matches("alpha \\[(\\d|GPU-.*)]"))
                .hasSize(2);
    }

    @Test
    void aDrainedHostFinishesItsJobsTakesNoMoreAndCanBeRemoved() {
        lab.init("");
        lab.on("beta", "symq start --processors 2");
        lab.ok("qsub job.sh");
        lab.awaitLines("starts", 1);
        lab.ok("symq drain beta; symq start --processors 2");
        assertThat(lab.ok("pbsnodes -l")).startsWith("beta").contains("offline", "drained by");
        assertThat(lab.ok("qsub --follow -- printenv SYMQ_HOST")).isEqualTo("alpha");
        assertThat(lab.sh("symq remove beta").err()).contains("symq stop");

        lab.ok("touch go; symq drain beta --wait; pbsnodes -r beta");
        assertThat(lab.ok("qsub --follow -l select=1:host=beta -- printenv SYMQ_HOST"))
                .isEqualTo("beta");
        lab.ok("SYMQ_HOST=beta symq stop; symq remove beta; qsub -W block=true -- true");

        assertThat(lab.ok("pbsnodes -a; symq status; symq config")).doesNotContain("beta");
    }

    @Test
    void aJobThatBearsTwoCopiesLeavesALostHostAndOneThatIsNotRerunnableWaits() {
        lab.init(QUICK + "rerun_on_silence = true\n");
        lab.on("beta", "symq start --processors 2; qsub -o out job.sh; qsub -r n job.sh");
        lab.awaitLines("starts", 2);
        lab.ok("symq start --processors 2");

        lab.kill(lab.daemonPid("beta", "handler"));

        lab.awaitLines("starts", 3);
        assertThat(lab.lines("starts").get(2)).startsWith("1.symq alpha 2 ");
        assertThat(lab.ok("pbsnodes -l")).startsWith("beta").contains("down");
        assertThat(lab.job("2.symq").path("job_state").asString()).isEqualTo("R");
        long superseded = pidOfStart(lab.lines("starts").getFirst().startsWith("1.") ? 0 : 1);
        lab.on("beta", "symq start --processors 2");
        Lab.await(() -> !Lab.isRunning(superseded));
        lab.ok("touch go");
        assertThat(List.of(lab.awaitExit("1.symq"), lab.awaitExit("2.symq"))).containsOnly(0);
        assertThat(lab.lines("starts")).hasSize(3);
        assertThat(lab.lines("out")).containsExactly("attempt 2");
        assertThat(lab.lines("out.attempt1")).startsWith("attempt 1");
        lab.ok("symq verify");
    }

    @Test
    void qdelEndsAJobOnADeadHostWithNoOperator() {
        lab.init(QUICK);
        lab.ok("symq start --role manager; SYMQ_HOST=beta symq start; qsub -r n job.sh");
        lab.awaitLines("starts", 1);
        lab.kill(lab.daemonPid("beta", "handler"));

        lab.ok("qdel 1");

        assertThat(lab.awaitState("1.symq", "F").path("comment").asString()).contains("no word from host beta");
        lab.on("beta", "symq start");
        Lab.await(() -> !Lab.isRunning(pidOfStart(0)));
    }

    @Test
    void afterARebootJobsAreRunAgainOrEndedAndNeverRestartedInPlace() {
        lab.init("");
        lab.ok("symq start --processors 2; qsub job.sh; qsub -r n job.sh");
        lab.awaitLines("starts", 2);

        lab.kill(lab.daemonPid("alpha", "handler"));
        lab.ok("rm -rf \"$SYMQ_LOCAL_DIR\"/*");
        Lab.await(() -> !Lab.isRunning(pidOfStart(0)) && !Lab.isRunning(pidOfStart(1)));
        lab.ok("touch go; qsub -W block=true -- true");

        assertThat(List.of(lab.awaitExit("1.symq"), lab.awaitExit("2.symq"))).containsExactly(0, ExitStatus.ABORTED);
        assertThat(lab.lines("starts")).hasSize(3).last().asString().startsWith("1.symq alpha 2 ");
    }

    @Test
    void aHostThatCannotLaunchGoesOfflineAndLosesNoJob() {
        lab.init("");
        lab.ok("symq start --processors 1; SYMQ_HOST=beta symq start --processors 1; touch go");
        // A file stands where each attempt's local directory should go.
        lab.ok("cd \"$SYMQ_LOCAL_DIR\"/*/alpha.*/attempts; touch {1..8}-{1..4}");

        lab.ok("for n in {1..8}; do qsub -r n job.sh; done");

        assertThat(IntStream.rangeClosed(1, 8).map(n -> lab.awaitExit(n + ".symq")))
                .containsOnly(0);
        assertThat(lab.lines("starts")).hasSize(8).allMatch(start -> start.contains(" beta "));
        assertThat(lab.ok("pbsnodes -l")).startsWith("alpha").contains("offline", "launches failed");
    }

    @Test
    void aHostWhoseDiskAJobFilledReturnsByItself() {
        lab.need(
                "mkdir \"$SYMQ_LOCAL_DIR\"/small && mount -t tmpfs -o size=4m none \"$SYMQ_LOCAL_DIR\"/small",
                "needs root, to mount a small disk");
        lab.environment.merge("SYMQ_LOCAL_DIR", "/small", String::concat);
        lab.finallyRun("umount -l \"$SYMQ_LOCAL_DIR\"");
        lab.init("");
        lab.ok(
                "symq start --processors 5; qsub -- sh -c 'cat /dev/zero >$TMPDIR/all; echo >full; until [ -e go ]; do sleep 0.05; done'");
        lab.awaitLines("full", 1);
        lab.ok("qsub -J 1-8 -r y -- true");
        Lab.await(() -> lab.ok("pbsnodes -l").contains("offline"));

        lab.ok("touch go; qwait --timeout %d '2[]'".formatted(Lab.PATIENCE.toSeconds()));
        assertThat(lab.ok("pbsnodes -l")).isEmpty();
    }

    @Test
    void aSecondMachineWithTheSameNameIsToldSo() {
        lab.init("");
        lab.ok("symq start");

        Lab.Result twin = lab.sh("export SYMQ_LOCAL_DIR=$SYMQ_LOCAL_DIR/twin; mkdir $SYMQ_LOCAL_DIR; symq start");

        assertThat(twin.status()).isEqualTo(1);
        assertThat(twin.err()).contains("the host name alpha is in use", "SYMQ_HOST");
        lab.ok("SYMQ_LOCAL_DIR=$SYMQ_LOCAL_DIR/twin symq stop");
        lab.kill(lab.daemonPid("alpha", "handler"));
        lab.ok("qsub -W block=true -- true");
    }

    @Test
    void aMachineWhoseNameWasTakenWhileItSleptGivesWay() {
        lab.init(QUICK);
        lab.ok("symq start");
        long first = lab.daemonPid("alpha", "handler");
        String twin = "export SYMQ_LOCAL_DIR=$SYMQ_LOCAL_DIR/twin; mkdir -p $SYMQ_LOCAL_DIR; ";

        lab.ok("kill -STOP " + first + "; " + twin + "symq start; kill -CONT " + first);

        Lab.await(() -> !Lab.isRunning(first));
        assertThat(lab.ok("cat \"$SYMQ_LOCAL_DIR\"/*/alpha.*/daemon.log"))
                .contains("another machine has taken the host name alpha");
        lab.ok(twin + "qsub -W block=true -- true");
    }
}
