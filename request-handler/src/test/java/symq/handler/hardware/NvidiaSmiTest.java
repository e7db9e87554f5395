package symq.handler.hardware;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.site.Hardware.Gpu;

/** The output of {@code nvidia-smi} here is synthetic, written from its documented formats and from bug reports. */
class NvidiaSmiTest {
    private static final String LOST = "Unable to determine the device handle for GPU1: 0000:02:00.0: Unknown Error";

    @TempDir
    Path root;

    @Test
    void asksTheDriverForGpus() throws IOException {
        answer("name", "GPU-1a, NVIDIA A100", "[N/A], Tesla, old");

        assertThat(smi(null).list().gpus())
                .containsExactly(new Gpu("GPU-1a", "NVIDIA A100"), new Gpu(null, "Tesla, old"));
    }

    @Test
    void findsNoGpusWhenTheDriverIsAbsentBrokenOrHung() throws IOException {
        assertThat(new NvidiaSmi(root + "/absent", Duration.ofMinutes(1), null).list())
                .isEqualTo(GpuListing.UNKNOWN);
        assertThat(new NvidiaSmi(program("echo 'failed, sorry'; exit 9"), Duration.ofMinutes(1), null).list())
                .isEqualTo(GpuListing.failed("nvidia-smi lists no GPU: failed, sorry"));
        assertThat(new NvidiaSmi(program("exec sleep 600"), Duration.ofMillis(50), null).list())
                .isEqualTo(GpuListing.failed("nvidia-smi lists no GPU: it gave no answer in 0 s"));
    }

    @Test
    void offersMigInstancesInPlaceOfTheirGpu() throws IOException {
        splitCards();

        assertThat(smi(null).list().gpus())
                .containsExactly(
                        new Gpu("MIG-1", "NVIDIA A100 MIG 3g.20gb"),
                        new Gpu("MIG-GPU-b/7/0", "NVIDIA A100 MIG 1g.5gb"),
                        new Gpu("GPU-c1", "NVIDIA A100"),
                        new Gpu("GPU-c2", "Tesla T4"));
    }

    @Test
    void aLostDeviceOrAnOldDriverHidesNoOther() throws IOException {
        answer("mig.mode.current", "Field \"mig.mode.current\" is not a valid field to query.");
        answer(
                "name",
                LOST,
                "WARNING: infoROM is corrupted at gpu 0000:02:00.0, carrying on",
                "GPU-b, Tesla K80",
                "[GPU is lost], [GPU is lost]");

        GpuListing listing = smi(null).list();

        assertThat(listing.gpus()).containsExactly(new Gpu("GPU-b", "Tesla K80"));
        assertThat(listing.partial()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"[GPU requires reset]", "[GPU is lost]", "[Unknown Error]", "ERR!"})
    void aFailedLiveReadingIsAFaultOfTheCardAndOfItsInstances(String reading) throws IOException {
        splitCards();
        NvidiaSmi smi = smi(null);
        assertThat(smi.list().gpus()).extracting(Gpu::fault).containsOnlyNulls();

        answer("pstate", "GPU-a, P0", "GPU-b, " + reading, "GPU-c1, [N/A]", "GPU-c2, " + reading);

        String fault = "nvidia-smi says " + reading;
        assertThat(smi.recheck().gpus()).extracting(Gpu::fault).containsExactly(fault, fault, null, fault);
    }

    @Test
    void aRecheckOfHealthyCardsIsOneQuery() throws IOException {
        splitCards();
        NvidiaSmi smi = smi(null);
        GpuListing first = smi.list();
        Files.delete(root.resolve("asked"));
        answer("pstate", "GPU-a, P2", "GPU-b, P2", "GPU-c1, P2", "GPU-c2, P2");

        assertThat(smi.recheck()).isEqualTo(first);
        assertThat(Files.readAllLines(root.resolve("asked"))).containsExactly("pstate");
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
        splitCards();

        GpuListing listing = smi(choice).list();

        assertThat(String.join(" ", listing.gpus().stream().map(Gpu::uuid).toList()))
                .isEqualTo(uuids);
        assertThat(listing.warnings()).hasSize(warnings);
    }

    @Test
    void aChosenNumberNeverComesToMeanAnotherCard() throws IOException {
        answer("name", "GPU-a, T4", LOST, "GPU-c, T4", "GPU-d, T4");
        answer("index", "GPU-a, 0", LOST, "GPU-c, 2", "GPU-d, 3");
        NvidiaSmi smi = smi("2");
        assertThat(smi.list().gpus()).containsExactly(new Gpu("GPU-c", "T4"));

        answer("name", "GPU-a, T4", "GPU-c, T4", "GPU-d, T4");

        assertThat(smi.list().gpus()).containsExactly(new Gpu("GPU-c", "T4"));
    }

    private void splitCards() throws IOException {
        answer("name", "GPU-a, NVIDIA A100", "GPU-b, NVIDIA A100", "GPU-c1, NVIDIA A100", "GPU-c2, Tesla T4");
        answer("mig.mode.current", "GPU-a, Enabled", "GPU-b, Enabled", "GPU-c1, Disabled", "GPU-c2, [N/A]");
        answer("pstate", "GPU-a, P0", "GPU-b, P0", "GPU-c1, P8", "GPU-c2, P8");
        answer(
                "-L",
                "GPU 0: NVIDIA A100 (UUID: GPU-a)",
                "GPU 1: NVIDIA A100 (UUID: GPU-b)",
                "  MIG 3g.20gb     Device  0: (UUID: MIG-1)",
                "  MIG 1g.5gb Device 1: (UUID: MIG-GPU-b/7/0)",
                "GPU 2: NVIDIA A100 (UUID: GPU-c1)",
                "GPU 3: Tesla T4 (UUID: GPU-c2)");
    }

    private void answer(String question, String... lines) throws IOException {
        Files.write(root.resolve(question), List.of(lines));
    }

    private NvidiaSmi smi(String choice) throws IOException {
        String body = "cd '" + root + "'; echo \"${1#*,}\" >>asked; cat \"./${1#*,}\"; exit 15";
        return new NvidiaSmi(program(body), Duration.ofMinutes(1), GpuChoice.parse(choice));
    }

    private String program(String body) throws IOException {
        Path file = Files.writeString(root.resolve("nvidia-smi"), "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
                .toString();
    }
}
