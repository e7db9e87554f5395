package symq.handler.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.handler.hardware.SmiAnswers.LIVE;
import static symq.handler.hardware.SmiAnswers.PLACES;
import static symq.handler.hardware.SmiAnswers.PROCESSES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.site.Hardware;
import symq.model.site.Hardware.Gpu;

/** The output of {@code nvidia-smi} here is synthetic, written in the formats of public captures and bug reports. */
class NvidiaSmiTest {
    private static final String LOST = "Unable to determine the device handle for GPU1: 0000:02:00.0: Unknown Error";

    @TempDir
    Path root;

    private SmiAnswers driver;

    @BeforeEach
    void install() {
        driver = new SmiAnswers(root);
    }

    @Test
    void asksTheDriverForGpus() throws IOException {
        driver.answer("name", "GPU-1a, NVIDIA A100", "[N/A], Tesla, old");

        assertThat(driver.smi(null).list().gpus())
                .containsExactly(new Gpu("GPU-1a", "NVIDIA A100"), new Gpu(null, "Tesla, old"));
    }

    @Test
    void findsNoGpusWhenTheDriverIsAbsentBrokenOrHung() throws IOException {
        assertThat(new NvidiaSmi(root + "/absent", Duration.ofMinutes(1), null).list())
                .isEqualTo(GpuListing.UNKNOWN);
        assertThat(new NvidiaSmi(driver.program("echo 'failed, sorry'; exit 9"), Duration.ofMinutes(1), null).list())
                .isEqualTo(GpuListing.failed("nvidia-smi lists no GPU: failed, sorry"));
        assertThat(new NvidiaSmi(driver.program("exec sleep 600"), Duration.ofMillis(50), null).list())
                .isEqualTo(GpuListing.failed("nvidia-smi lists no GPU: it gave no answer in 0 s"));
    }

    @Test
    void offersMigInstancesInPlaceOfTheirGpu() throws IOException {
        driver.splitCards();

        assertThat(driver.smi(null).list().gpus())
                .containsExactly(
                        wired("MIG-1", "NVIDIA A100 MIG 3g.20gb", 1).withMemory(19968L << 20),
                        wired("MIG-GPU-b/7/0", "NVIDIA A100 MIG 1g.5gb", 1).withMemory(4864L << 20),
                        wired("GPU-c1", "NVIDIA A100", 2).withMemory(40L << 30),
                        wired("GPU-c2", "Tesla T4", 3));
    }

    @Test
    void ranksLinksFromManyNvLinksToTheBusBetweenSockets() {
        List<String> links = List.of("X", "NV18", "NV2", "NV1", "PIX", "PXB", "PHB", "NODE", "SYS", "C2C");
        String heading =
                IntStream.range(0, links.size()).mapToObj(card -> "GPU" + card).collect(Collectors.joining("\t"));

        var distances = GpuLinks.parse(List.of(
                "\t\033[4m" + heading + "\tNIC0\tCPU Affinity\tNUMA Affinity\tGPU NUMA ID\033[0m",
                "GPU0\t " + String.join("\t", links) + "\tPIX\t0-27,56-83\t0\t\tN/A",
                "GPU1\tcut short",
                "NIC0" + "\tPIX".repeat(links.size()) + "\t X ",
                "",
                "  NV#  = Connection traversing a bonded set of # NVLinks"));

        assertThat(distances).containsOnlyKeys(0);
        assertThat(distances.get(0))
                .hasSameSizeAs(links)
                .isSorted()
                .doesNotHaveDuplicates()
                .endsWith(Hardware.Wiring.FARTHEST);
    }

    @Test
    void linksAreReadOnceAndOutlastALostCard() throws IOException {
        driver.answer("name", "GPU-a, T4", "GPU-b, T4", "GPU-c, T4");
        driver.answer(PLACES, place("GPU-a", 0), place("GPU-b", 1), place("GPU-c", 2));
        driver.answer(
                "topo -m", "\tGPU0\tGPU1\tGPU2", "GPU0\t X \tSYS\tNV4", "GPU1\tSYS\t X \tSYS", "GPU2\tNV4\tSYS\t X ");
        NvidiaSmi smi = driver.smi("2");
        Hardware.Wiring wiring = smi.list().gpus().getFirst().wiring();
        assertThat(wiring).isEqualTo(new Hardware.Wiring(2, List.of(61, 90, 0)));
        assertThat(smi.list().gpus()).hasSize(1);
        assertThat(driver.asked()).containsOnlyOnce("topo -m");

        driver.answer("name", "GPU-a, T4", LOST, "GPU-c, T4");
        driver.answer(PLACES, place("GPU-a", 0), LOST, place("GPU-c", 2));
        driver.answer("topo -m", LOST);

        assertThat(smi.list().gpus().getFirst().wiring()).isEqualTo(wiring);
    }

    @Test
    void anAnswerMayBeLongerThanAPipe() throws IOException {
        String program = driver.program("seq 30000; echo 'GPU-a, T4'");

        assertThat(new NvidiaSmi(program, Duration.ofMinutes(1), null).list().gpus())
                .extracting(Gpu::uuid)
                .containsExactly("GPU-a");
    }

    @Test
    void hungCallsAreEndedAndDoNotPileUp() throws IOException {
        var smi = new NvidiaSmi(
                driver.program("echo $$ >>'" + root + "/pids'; exec sleep 600"), Duration.ofMillis(100), null);
        var sampler = new GpuSampler(smi);

        for (int round = 0; round < 3; round++) {
            assertThat(smi.recheck().gpus()).isEmpty();
            assertThat(sampler.look(true).devices()).isEmpty();
        }

        Awaitility.await()
                .until(() -> Files.exists(root.resolve("pids"))
                        && Files.readAllLines(root.resolve("pids")).stream()
                                .noneMatch(pid -> Files.exists(Path.of("/proc", pid))));
    }

    @Test
    void aLostDeviceOrAnOldDriverHidesNoOther() throws IOException {
        driver.answer("mig.mode.current", "Field \"mig.mode.current\" is not a valid field to query.");
        driver.answer(
                "name",
                LOST,
                "WARNING: infoROM is corrupted at gpu 0000:02:00.0, carrying on",
                "GPU-b, Tesla K80",
                "[GPU is lost], [GPU is lost]");

        GpuListing listing = driver.smi(null).list();

        assertThat(listing.gpus()).containsExactly(new Gpu("GPU-b", "Tesla K80"));
        assertThat(listing.partial()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"[GPU requires reset]", "[GPU is lost]", "[Unknown Error]", "ERR!"})
    void aFailedLiveReadingIsAFaultOfTheCardAndOfItsInstances(String reading) throws IOException {
        driver.splitCards();
        NvidiaSmi smi = driver.smi(null);
        assertThat(smi.list().gpus()).extracting(Gpu::fault).containsOnlyNulls();

        driver.answer(
                LIVE,
                "GPU-a, P0, [N/A], 0 MiB",
                "GPU-b, " + reading + ", [N/A], 0 MiB",
                "GPU-c1, [N/A], [Unknown Error], 0 MiB",
                "GPU-c2, " + reading + ", " + reading + ", 0 MiB");

        String fault = "nvidia-smi says " + reading;
        assertThat(smi.recheck().gpus()).extracting(Gpu::fault).containsExactly(fault, fault, null, fault);
    }

    @Test
    void aRecheckOfHealthyCardsIsTwoQueries() throws IOException {
        driver.splitCards();
        NvidiaSmi smi = driver.smi(null);
        GpuListing first = smi.list();
        var _ = driver.asked();
        driver.answer(
                LIVE,
                Stream.of("a", "b", "c1", "c2")
                        .map(card -> "GPU-" + card + ", P2, 5 %, 9 MiB")
                        .toArray(String[]::new));

        assertThat(smi.recheck()).isEqualTo(first);
        assertThat(driver.asked()).containsExactlyInAnyOrder(LIVE, PROCESSES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2,3          | GPU-c1 GPU-c2       | 0
            ' 3, 02,3'   | GPU-c2 GPU-c1       | 0
            1            | MIG-1 MIG-GPU-b/7/0 | 0
            MIG-1,GPU-c2 | MIG-1 GPU-c2        | 0
            MIG-G        | MIG-GPU-b/7/0       | 0
            2,GPU-c1     | GPU-c1              | 0
            2,-1,3       | GPU-c1              | 0
            7,3          | GPU-c2              | 1
            GPU-c        | ''                  | 1
            ''           | ''                  | 0
            NoDevFiles   | ''                  | 0
            """)
    void offersOnlyTheChosen(String choice, String uuids, int warnings) throws IOException {
        driver.splitCards();

        GpuListing listing = driver.smi(choice).list();

        assertThat(String.join(" ", listing.gpus().stream().map(Gpu::uuid).toList()))
                .isEqualTo(uuids);
        assertThat(listing.warnings()).hasSize(warnings);
    }

    @Test
    void aChosenNumberNeverComesToMeanAnotherCard() throws IOException {
        driver.answer("name", "GPU-a, T4", LOST, "GPU-c, T4", "GPU-d, T4");
        driver.answer(PLACES, place("GPU-a", 0), LOST, place("GPU-c", 2), place("GPU-d", 3));
        NvidiaSmi smi = driver.smi("2");
        assertThat(smi.list().gpus()).extracting(Gpu::uuid).containsExactly("GPU-c");

        driver.answer("name", "GPU-a, T4", "GPU-c, T4", "GPU-d, T4");
        driver.answer(PLACES, place("GPU-a", 0), place("GPU-c", 1), place("GPU-d", 2));

        assertThat(smi.list().gpus()).extracting(Gpu::uuid).containsExactly("GPU-c");
    }

    private static String place(String uuid, int number) {
        return "%s, %d, 00000000:0%d:00.0, 15360 MiB".formatted(uuid, number, number + 1);
    }

    private static Gpu wired(String uuid, String model, int number) {
        return new Gpu(uuid, model).withWiring(new Hardware.Wiring(number, List.of()));
    }
}
