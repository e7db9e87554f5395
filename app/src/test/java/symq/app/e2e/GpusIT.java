package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.app.e2e.FakeGpus.card;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which GPUs a host hands out. Its {@code nvidia-smi} is the stand-in. */
class GpusIT {
    private static final String TWO_DECLARED = "[[field]]\nhost = 'alpha'\nprocessors = 4\ngpus = 2\n";

    @RegisterExtension
    final Lab lab = new Lab();

    private FakeGpus gpus;

    @BeforeEach
    void install() {
        gpus = new FakeGpus(lab);
    }

    @Test
    void aCardThatFallsOffTheBusUnderAJobIsOutOfServiceUntilItReturns() {
        gpus.cards(t4("GPU-a"), t4("GPU-b"));
        lab.init("");
        lab.ok("symq start --processors 4; qsub -- sh -c 'echo >started; sleep 600'");
        lab.awaitLines("started", 1);

        gpus.cards(t4("GPU-a").in("lost"), t4("GPU-b"));

        awaitSoon(() -> lab.ok("pbsnodes alpha").contains("GPU 0 out of service"));
        assertThat(devicesOf("-l ngpus=1")).isEqualTo("GPU-b");
        assertThat(lab.ok("pbsnodes -aSj")).contains(" 1/2 ");
        String both = lab.ok("qsub -l ngpus=2 -- true");
        assertThat(lab.ok("qstat --why " + both)).contains("GPU 0 of alpha is out of service");
        gpus.cards(t4("GPU-a"), t4("GPU-b"));
        assertThat(lab.awaitExit(both)).isZero();
    }

    @Test
    void aCardThatRequiresAResetIsNotHandedOut() {
        gpus.cards(t4("GPU-a").in("[GPU requires reset]"), t4("GPU-b"), t4("GPU-c"));
        lab.init("");
        String said = lab.ok("symq start 2>&1");
        assertThat(devicesOf("-l ngpus=1")).isEqualTo("GPU-b");
        assertThat(said).contains("GPU 0 of alpha is out of service: nvidia-smi says [GPU requires reset]");

        gpus.cards(t4("GPU-a").in("[GPU requires reset]"), t4("GPU-b").in("[GPU requires reset]"), t4("GPU-c"));

        awaitSoon(() -> lab.ok("pbsnodes alpha").contains("GPU 0,1 out of service"));
        assertThat(devicesOf("-l ngpus=1")).isEqualTo("GPU-c");
    }

    @Test
    void startOffersOnlyTheVisibleCardsEvenIfMoreAreDeclared() {
        fourCards();
        lab.init("[[field]]\nhost = 'alpha'\nprocessors = 2\ngpus = 4\n");

        String said = lab.ok("CUDA_VISIBLE_DEVICES=2,3 symq start 2>&1");

        assertThat(devicesOf("-l ngpus=2")).isEqualTo("GPU-c,GPU-d");
        lab.write("steps.sh", """
                #!/bin/sh
                #SBATCH -n 2 --gpus-per-task=1
                echo $SLURM_JOB_GPUS $CUDA_VISIBLE_DEVICES $SYMQ_GPUS
                export CUDA_DEVICE_ORDER=FASTEST_FIRST
                srun -l %s printenv SLURM_STEP_GPUS | sort
                pbsdsh -n 0 -- %s true
                """.formatted(gpus.use(1, 0), gpus.use(1, 0)));
        assertThat(lab.ok("CUDA_DEVICE_ORDER=FASTEST_FIRST qsub --follow -V steps.sh")
                        .lines())
                .containsExactly("2,3 2,3 GPU-c,GPU-d", "0: 2", "0: GPU-c", "1: 3", "1: GPU-d", "GPU-c", "GPU-d");
        assertThat(said).contains("alpha offers only 2 GPU(s) (GPU-c T4, GPU-d T4)", "CUDA_VISIBLE_DEVICES=2,3");
        assertThat(lab.ok("qstat --why $(qsub -l ngpus=3 -- true)")).contains("out of service");
        assertThat(lab.ok("CUDA_VISIBLE_DEVICES=1 symq start 2>&1")).contains("CUDA_VISIBLE_DEVICES=1 has no effect");
        assertThat(lab.ok("CUDA_VISIBLE_DEVICES=3 symq discover")).contains("GPU 0: T4 (GPU-d)", "gpus = 1");
    }

    @Test
    void theFirstQsubsChoiceOutlastsItsDaemon() {
        fourCards();
        lab.init("");

        Lab.Result first = lab.sh("CUDA_VISIBLE_DEVICES=2,3 qsub --follow -l ngpus=1 -- printenv CUDA_VISIBLE_DEVICES");

        assertThat(first.out()).isEqualTo("2\n");
        assertThat(first.err()).contains("alpha offers only 2 GPU(s)");
        lab.kill(lab.daemonPid("alpha", "handler"));
        assertThat(devicesOf("-l ngpus=2")).isEqualTo("GPU-c,GPU-d");
    }

    @Test
    void anEmptyChoiceOffersNoneAndOneWithoutNvidiaSmiIsTakenOnTrust() {
        fourCards();
        lab.init("");

        assertThat(lab.ok("CUDA_VISIBLE_DEVICES= symq start 2>&1; pbsnodes alpha"))
                .contains("alpha offers no GPU, since", "resources_available.ngpus = 0");

        lab.ok("symq stop; rm ../gpus/nvidia-smi; CUDA_VISIBLE_DEVICES=2,3 symq start --gpus 2");
        assertThat(lab.ok("qsub --follow -l ngpus=2 -- printenv CUDA_VISIBLE_DEVICES"))
                .isEqualTo("2,3");
    }

    @Test
    void aMigInstanceIsGivenOnlyOnRequestAndNeverBesideACard() {
        gpus.cards(
                card("GPU-a", "NVIDIA A100", 40960).withInstance("MIG-1", "1g.5gb", 4864),
                card("GPU-b", "NVIDIA A100", 40960));
        lab.init("");
        lab.ok("symq start");

        assertThat(devicesOf("-l select=1:ngpus=1:gpu_model=a100")).isEqualTo("GPU-b");
        assertThat(devicesOf("-l select=1:ngpus=1:gpu_model=1g.5gb")).isEqualTo("MIG-1");
        assertThat(lab.sh("qsub -l ngpus=2 -- true").err()).contains("beside MIG instances");
    }

    @Test
    void declaredGpusWaitForADriverThatLoadsLate() {
        lab.init(TWO_DECLARED);
        String said = lab.ok("symq start 2>&1");
        String id = lab.ok("qsub -l ngpus=2 -o out -- printenv CUDA_VISIBLE_DEVICES");

        gpus.cards(t4("GPU-a"), t4("GPU-b"));

        assertThat(lab.awaitExit(id)).isZero();
        assertThat(lab.lines("out")).containsExactly("0,1");
        assertThat(said).contains("couldn't communicate with the NVIDIA driver");
    }

    @Test
    void aJobIsKeptOffTheOtherCardsOfADriverThatLoadedLate() {
        startWithOwnProcDriver("");
        String id = lab.ok("qsub -l ngpus=1 -o out reach.sh");

        loadDriver("GPU-a", "GPU-b", "GPU-c");
        gpus.cards(t4("GPU-a"), t4("GPU-b"), t4("GPU-c"));

        assertThat(lab.awaitExit(id)).isZero();
        assertThat(lab.lines("out")).containsExactly("open", "closed", "closed");
        assertThat(lab.sh("symq doctor").out()).containsPattern("GPU access.*held by cgroup");
    }

    @Test
    void aJobIsKeptOffCardsThatAreNotOfferedButNotOffItsInstancesCard() {
        loadDriver("GPU-a", "GPU-b", "GPU-c");
        gpus.cards(t4("GPU-a"), t4("GPU-b"), card("GPU-c", "NVIDIA A100", 40960).withInstance("MIG-1", "1g.5gb", 4864));
        startWithOwnProcDriver("CUDA_VISIBLE_DEVICES=1,2");

        assertThat(lab.ok("qsub --follow -l ngpus=1 reach.sh").lines()).containsExactly("closed", "open", "closed");
        assertThat(lab.ok("qsub --follow -l ngpus=1 -- " + gpus.use(1, 0) + " printenv CUDA_VISIBLE_DEVICES")
                        .lines())
                .containsExactly("GPU-b", "0");
        assertThat(lab.ok("qsub --follow -l select=1:ngpus=1:gpu_model=1g.5gb reach.sh"))
                .endsWith("closed\nopen");
    }

    @Test
    void aHungNvidiaSmiHoldsUpNeitherTheDaemonNorOtherJobs() {
        gpus.cards(t4("GPU-a"), t4("GPU-b"));
        gpus.hang();
        lab.init(TWO_DECLARED);

        assertThat(lab.ok("symq start 2>&1")).contains("nvidia-smi has not answered yet");
        lab.ok("qsub -W block=true -- true");
        gpus.recover();

        assertThat(devicesOf("-l ngpus=1")).isEqualTo("GPU-a");
    }

    /** The daemon finds the directory {@code driver} at {@code /proc/driver}. */
    private void startWithOwnProcDriver(String variables) {
        lab.need(
                "mkdir -p driver && unshare --mount mount --bind driver /proc/driver && mknod probe c 195 200",
                "needs root, for a mount namespace and to make devices");
        // No real GPU has such a number. The right to make a device goes with the right to open it.
        lab.write("reach.sh", """
                #!/bin/sh
                for minor in 200 201 202; do
                  mknod "$TMPDIR/$minor" c 195 $minor 2>/dev/null && echo open || echo closed
                done
                """);
        lab.init(TWO_DECLARED);
        lab.ok(
                variables
                        + " unshare --mount sh -c 'mount --bind driver /proc/driver && exec symq start --foreground' >log 2>&1 &");
        Lab.await(() -> lab.sh("pbsnodes alpha").out().contains("state = free"));
    }

    private void loadDriver(String... uuids) {
        for (int card = 0; card < uuids.length; card++) {
            String directory = "driver/nvidia/gpus/0000:0%d:00.0".formatted(card);
            lab.ok("mkdir -p " + directory);
            lab.write(
                    directory + "/information",
                    "GPU UUID: \t %s\nDevice Minor: \t %d\n".formatted(uuids[card], 200 + card));
        }
    }

    /** Those that a CUDA program would use. */
    private String devicesOf(String request) {
        return lab.ok("qsub --follow " + request + " -- " + gpus.use(1, 0) + " true")
                .replace('\n', ',');
    }

    private void fourCards() {
        gpus.cards(t4("GPU-a"), t4("GPU-b"), t4("GPU-c"), t4("GPU-d"));
    }

    private static FakeGpus.Card t4(String uuid) {
        return card(uuid, "T4", 15360);
    }

    /** Before the survey of the whole host, which comes once a minute, could have found it. */
    private static void awaitSoon(Callable<Boolean> condition) {
        Awaitility.await().pollInSameThread().atMost(Duration.ofSeconds(45)).until(condition);
    }
}
