package symq.app.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.handler.hardware.JobCgroups;
import symq.handler.hardware.JobCgroups.Controller;
import symq.model.site.Hardware;
import symq.model.site.Safeguards;

class LimitChecksTest {
    @Test
    void eachLimitNamesWhatHoldsIt() {
        var cgroups = new JobCgroups(Map.of(Controller.MEMORY, new JobCgroups.Home(Path.of("/cg"), 2)), Map.of());
        List<Hardware.Gpu> gpus = List.of(new Hardware.Gpu("GPU-a", null));

        assertThat(new LimitChecks(cgroups, true).findings(Safeguards.NONE, gpus))
                .map(finding -> finding.level() + " " + finding.topic() + ": " + finding.text())
                .containsExactly(
                        "OK memory: held by cgroup v2, below /cg",
                        "NOTE processes: not limited; the site file's max_processes sets a limit",
                        "WARN CPU binding: no cpuset cgroup can be made here: by affinity only, which a job can widen",
                        "WARN GPU access: only CUDA_VISIBLE_DEVICES keeps jobs apart, so a job can open the others' GPUs");
    }

    @ParameterizedTest
    @CsvSource({
        "relatime, 4026531836, held by reading",
        "hidepid=invisible, 4026531836, mounted with hidepid",
        "hidepid=0, 4026532301, this is a container"
    })
    void saysWhereSharesOfGpusMayNotBeHeld(String option, String namespace, String words, @TempDir Path self)
            throws IOException {
        Files.writeString(self.resolve("mounts"), "sysfs /sys sysfs rw 0 0\nproc /proc proc rw," + option + " 0 0\n");
        Files.createSymbolicLink(
                Files.createDirectory(self.resolve("ns")).resolve("pid"), Path.of("pid:[" + namespace + "]"));

        assertThat(LimitChecks.gpuShares(self).toString()).contains(words);
    }
}
