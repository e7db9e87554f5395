package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which GPUs a host hands out. Its {@code nvidia-smi} is synthetic, and answers from the file {@code cards}. */
class GpusIT {
    /** A line of {@code cards} is a UUID, a model, a power state or {@code lost}, and perhaps a MIG instance's UUID. */
    private static final String NVIDIA_SMI = """
            #!/bin/sh
            cd "$HOME"
            while [ -e hung ]; do sleep 0.1; done
            if [ ! -e cards ]; then
              echo "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."; exit 9
            fi
            exec awk -F, -v asked="${1#*,}" '
              $3 == "lost" { print "Unable to determine the device handle for GPU" NR - 1 ": Unknown Error"; status = 15; next }
              asked == "-L" { print "GPU " NR - 1 ": " $2 " (UUID: " $1 ")" }
              asked == "-L" && $4 { print "  MIG 1g.5gb      Device  0: (UUID: " $4 ")" }
              asked == "index" { print $1 ", " NR - 1 }
              asked == "name" { print $1 ", " $2 }
              asked == "pstate" { print $1 ", " $3 }
              asked == "mig.mode.current" { print $1 ", " ($4 ? "Enabled" : "Disabled") }
              END { exit status }' cards
            """;

    private static final String TWO_DECLARED = "[[field]]\nhost = 'alpha'\nprocessors = 4\ngpus = 2\n";

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void install() {
        lab.environment.compute("PATH", (_, path) -> lab.home() + ":" + path);
        lab.write("nvidia-smi", NVIDIA_SMI);
        lab.ok("chmod +x nvidia-smi");
    }

    @Test
    void aCardThatFallsOffTheBusUnderAJobIsOutOfServiceUntilItReturns() {
        cards("GPU-a,T4,P0", "GPU-b,T4,P0");
        lab.init("");
        lab.ok("symq start --processors 4; qsub -- sh -c 'echo >started; sleep 600'");
        lab.awaitLines("started", 1);

        cards("GPU-a,T4,lost", "GPU-b,T4,P0");

        awaitSoon(() -> lab.ok("pbsnodes alpha").contains("GPU 0 out of service"));
        assertThat(devicesOf("-l ngpus=1")).isEqualTo("GPU-b");
        assertThat(lab.ok("pbsnodes -aSj")).contains(" 1/2 ");
        String both = lab.ok("qsub -l ngpus=2 -- true");
        assertThat(lab.ok("qstat --why " + both)).contains("a GPU of host alpha is out of service");
        cards("GPU-a,T4,P0", "GPU-b,T4,P0");
        assertThat(lab.awaitExit(both)).isZero();
    }

    @Test
    void aCardThatRequiresAResetIsNotHandedOut() {
        cards("GPU-a,T4,[GPU requires reset]", "GPU-b,T4,P0", "GPU-c,T4,P0");
        lab.init("");
        String said = lab.ok("symq start 2>&1");
        assertThat(devicesOf("-l ngpus=1")).isEqualTo("GPU-b");
        assertThat(said).contains("GPU 0 of alpha is out of service: nvidia-smi says [GPU requires reset]");

        cards("GPU-a,T4,[GPU requires reset]", "GPU-b,T4,[GPU requires reset]", "GPU-c,T4,P0");

        awaitSoon(() -> lab.ok("pbsnodes alpha").contains("GPU 0,1 out of service"));
        assertThat(devicesOf("-l ngpus=1")).isEqualTo("GPU-c");
    }

    @Test
    void startOffersOnlyTheVisibleCardsEvenIfMoreAreDeclared() {
        fourCards();
        lab.init("[[field]]\nhost = 'alpha'\ngpus = 4\n");

        String said = lab.ok("CUDA_VISIBLE_DEVICES=2,3 symq start 2>&1");

        assertThat(devicesOf("-l ngpus=2")).isEqualTo("GPU-c,GPU-d");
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

        assertThat(first.out()).isEqualTo("GPU-c\n");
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

        lab.ok("symq stop; rm nvidia-smi; CUDA_VISIBLE_DEVICES=2,3 symq start --gpus 2");
        assertThat(devicesOf("-l ngpus=2")).isEqualTo("2,3");
    }

    @Test
    void aMigInstanceIsGivenOnlyOnRequestAndNeverBesideACard() {
        cards("GPU-a,NVIDIA A100,P0,MIG-1", "GPU-b,NVIDIA A100,P0");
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

        cards("GPU-a,T4,P0", "GPU-b,T4,P0");

        assertThat(lab.awaitExit(id)).isZero();
        assertThat(lab.lines("out")).containsExactly("GPU-a,GPU-b");
        assertThat(said).contains("couldn't communicate with the NVIDIA driver");
    }

    @Test
    void aJobIsKeptOffTheOtherCardsOfADriverThatLoadedLate() {
        startWithOwnProcDriver("");
        String id = lab.ok("qsub -l ngpus=1 -o out reach.sh");

        loadDriver("GPU-a", "GPU-b", "GPU-c");
        cards("GPU-a,T4,P0", "GPU-b,T4,P0", "GPU-c,T4,P0");

        assertThat(lab.awaitExit(id)).isZero();
        assertThat(lab.lines("out")).containsExactly("open", "closed", "closed");
        assertThat(lab.sh("symq doctor").out()).containsPattern("GPU access.*held by cgroup");
    }

    @Test
    void aJobIsKeptOffCardsThatAreNotOfferedButNotOffItsInstancesCard() {
        loadDriver("GPU-a", "GPU-b", "GPU-c");
        cards("GPU-a,T4,P0", "GPU-b,T4,P0", "GPU-c,NVIDIA A100,P0,MIG-1");
        startWithOwnProcDriver("CUDA_VISIBLE_DEVICES=1,2");

        assertThat(lab.ok("qsub --follow -l ngpus=1 reach.sh").lines()).containsExactly("closed", "open", "closed");
        assertThat(lab.ok("qsub --follow -l select=1:ngpus=1:gpu_model=1g.5gb reach.sh"))
                .endsWith("closed\nopen");
    }

    @Test
    void aHungNvidiaSmiHoldsUpNeitherTheDaemonNorOtherJobs() {
        cards("GPU-a,T4,P0", "GPU-b,T4,P0");
        lab.write("hung", "");
        lab.init(TWO_DECLARED);

        assertThat(lab.ok("symq start 2>&1")).contains("nvidia-smi has not answered yet");
        lab.ok("qsub -W block=true -- true; rm hung");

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

    private String devicesOf(String request) {
        return lab.ok("qsub --follow " + request + " -- printenv CUDA_VISIBLE_DEVICES");
    }

    private void fourCards() {
        cards("GPU-a,T4,P0", "GPU-b,T4,P0", "GPU-c,T4,P0", "GPU-d,T4,P0");
    }

    private void cards(String... lines) {
        lab.write("cards.new", String.join("\n", lines) + "\n");
        lab.ok("mv cards.new cards");
    }

    /** Before the survey of the whole host, which comes once a minute, could have found it. */
    private static void awaitSoon(Callable<Boolean> condition) {
        Awaitility.await().pollInSameThread().atMost(Duration.ofSeconds(45)).until(condition);
    }
}
