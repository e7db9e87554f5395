package symq.handler.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.handler.hardware.SmiAnswers.LIVE;
import static symq.handler.hardware.SmiAnswers.PROCESSES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.handler.hardware.GpuLook.Client;
import symq.model.site.Hardware;

class GpuSamplerTest {
    private static final String LISTING = """
            GPU 00000000:0F:00.0
                Processes
                    GPU instance ID               : 7
                    Compute instance ID           : 0
                    Process ID                    : 30
                        Type                      : C
            GPU 00000000:47:00.0
                Processes
                    GPU instance ID               : N/A
                    Compute instance ID           : N/A
                    Process ID                    : 10
                        Type                      : C+G
                        Name                      : /opt/chrome --type=gpu-process
                    GPU instance ID               : N/A
                    Compute instance ID           : N/A
                    Process ID                    : 20
                        Type                      : C
            GPU 00000000:B7:00.0
                Processes                         : None""";

    @TempDir
    Path root;

    private SmiAnswers driver;
    private NvidiaSmi smi;
    private GpuSampler sampler;

    @BeforeEach
    void install() throws IOException {
        driver = new SmiAnswers(root);
        driver.splitCards();
        driver.answer(
                PROCESSES,
                "GPU-b, 30, 880 MiB",
                "GPU-b, [Insufficient Permissions], [Insufficient Permissions]",
                "GPU-c1, 10, 25 MiB",
                "GPU-c1, 20, 6900 MiB",
                "GPU-c2, 4242, [N/A]");
        driver.answer(
                "pid,process_name",
                "GPU-c1, 10, /opt/chrome --type=gpu-process --token=a/b",
                "GPU-c1, 20, /env/bin/\033[1mpy,thon",
                "GPU-c1, 10, 99999 MiB",
                "GPU-b, 30, [Not Found]",
                "GPU-c2, 4242, [Not Found]");
        driver.answer("-q -d PIDS", LISTING);
        process(1, 0, "1");
        process(5, 1, "5");
        process(10, 1, "10");
        process(20, 5, "20\t7");
        process(30, 1, "30");
        smi = driver.smi(null);
        sampler = new GpuSampler(smi, root);
        var _ = smi.list();
    }

    @Test
    void tellsWhatEachCardAndInstanceDoesAndWhoseItsProcessesAre() {
        Map<String, GpuLook.Device> devices = sampler.look(false).devices();

        assertThat(devices.get("GPU-c1"))
                .isEqualTo(new GpuLook.Device(
                        87,
                        7000L << 20,
                        List.of(
                                new Client(10, 25L << 20, null, true, roots("chrome"), List.of(10, 1), false),
                                new Client(
                                        20,
                                        6900L << 20,
                                        null,
                                        false,
                                        roots("\\x1b[1mpy,thon"),
                                        List.of(20, 5, 1),
                                        true))));
        var unseen = new Client(4242, null, null, false, new Hardware.Outsider(null, null), List.of(), false);
        assertThat(devices.get("GPU-c2")).isEqualTo(new GpuLook.Device(null, 3L << 20, List.of(unseen)));
        assertThat(devices.get("MIG-1")).isEqualTo(new GpuLook.Device(null, 0L, List.of()));
        assertThat(devices.get("MIG-GPU-b/7/0").clients())
                .containsExactly(new Client(30, 880L << 20, null, false, roots("comm30"), List.of(30, 1), false));
    }

    @Test
    void asksMoreOnlyOfNewProcessesAndForUtilizationsThatAreWanted() throws IOException {
        var _ = driver.asked();
        var _ = sampler.look(false);
        assertThat(driver.asked()).containsExactlyInAnyOrder("pid,process_name", "-q -d PIDS");
        var _ = smi.recheck();
        var _ = sampler.look(false);
        assertThat(driver.asked()).containsExactlyInAnyOrder(LIVE, PROCESSES);

        driver.answer(
                "pmon -c 1 -s u",
                "# gpu         pid   type     sm    mem    enc    dec    command",
                "# Idx           #    C/G      %      %      %      %    name",
                "    0          -     -      -      -      -      -    -",
                "    2         10   C+G      -      -      -      0    chrome",
                "    2         20     C     81     40      -      -    python");

        assertThat(sampler.look(true).devices().get("GPU-c1").clients())
                .extracting(Client::utilization)
                .containsExactly(null, 81);
        assertThat(driver.asked()).containsExactly("pmon -c 1 -s u");
    }

    @Test
    void aFailedCardHasNoReading() throws IOException {
        driver.answer(LIVE, "GPU-c1, [GPU requires reset], [N/A], 0 MiB", "GPU-c2, P0, 4294967295 %, 1 MiB");
        var _ = smi.recheck();

        Map<String, GpuLook.Device> devices = sampler.look(false).devices();

        assertThat(devices).containsOnlyKeys("GPU-c2");
        assertThat(devices.get("GPU-c2").utilization()).isNull();
    }

    @Test
    void noAnswerHoweverGarbledStopsTheSampling() throws IOException {
        var random = new Random(1);
        List<String> pieces = List.of(
                "GPU-b|GPU0|GPU999|NV0| X |, |\n|\n    |\n        |:|9999999999|7| MiB|[|]|GPU 0F:00.0|Processes|Type|MIG Device|Total|\t"
                        .split("\\|", -1));
        for (int round = 0; round < 300; round++) {
            List<String> lines = random.ints(60, 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining())
                    .lines()
                    .toList();
            assertThat(GpuLinks.parse(lines).values().stream().flatMap(List::stream))
                    .allMatch(distance -> distance >= 0 && distance <= Hardware.Wiring.FARTHEST);
            assertThat(SmiReport.parse(lines).instances()).allMatch(instance -> instance.memoryBytes() >= 0);
            assertThat(SmiRow.in(lines, 2)).allMatch(row -> row.values().size() == 2);
        }
    }

    private static Hardware.Outsider roots(String program) {
        return new Hardware.Outsider("root", program);
    }

    private void process(int pid, int parent, String pids) throws IOException {
        Files.writeString(
                Files.createDirectory(root.resolve(Integer.toString(pid))).resolve("status"),
                "Name:\tcomm%d\nPPid:\t%d\nUid:\t0\t0\t0\t0\nNSpid:\t%s\n".formatted(pid, parent, pids));
    }
}
