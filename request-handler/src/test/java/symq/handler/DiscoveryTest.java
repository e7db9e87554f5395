package symq.handler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.site.Hardware;

/** The files and the output of {@code nvidia-smi} here are synthetic, written from their documented formats. */
class DiscoveryTest {
    @TempDir
    Path root;

    @BeforeEach
    void machine() throws IOException {
        write("proc/self/status", "Name:\tjava\nCpus_allowed_list:\t0-5,8,10-63\n");
        write("sys/devices/system/cpu/online", "0-11\n");
        write("proc/meminfo", "MemTotal:        8389000 kB\n");
    }

    @Test
    void countsAllowedCpusThatAreOnline() {
        assertThat(Discovery.hardware(root, List.of())).isEqualTo(new Hardware(9, 8L << 30, List.of()));
    }

    @Test
    void takesTheTightestLimitAlongAVersion2Path() throws IOException {
        write("proc/self/cgroup", "0::/a/b\n");
        write("proc/self/mountinfo", "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
        write("sys/fs/cgroup/a/cpu.max", "250000 100000\n");
        write("sys/fs/cgroup/a/memory.max", "max\n");
        write("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
        write("sys/fs/cgroup/a/b/memory.max", "1073745920\n");
        assertThat(Discovery.hardware(root, List.of())).isEqualTo(new Hardware(3, 1L << 30, List.of()));
    }

    @Test
    void readsVersion1InsideAContainer() throws IOException {
        write("proc/self/cgroup", "4:cpu,cpuacct:/docker/x/job\n3:memory:/docker/x/job\n");
        write("proc/self/mountinfo", """
                31 20 0:27 /docker/x /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct
                32 20 0:28 /docker/x /cg/memory ro - cgroup cgroup rw,memory
                """);
        write("cg/cpu/cpu.cfs_quota_us", "-1\n");
        write("cg/cpu/cpu.cfs_period_us", "100000\n");
        write("cg/cpu/job/cpu.cfs_quota_us", "50000\n");
        write("cg/cpu/job/cpu.cfs_period_us", "100000\n");
        write("cg/memory/memory.limit_in_bytes", "536870912\n");
        write("cg/memory/job/memory.limit_in_bytes", "9223372036854771712\n");
        assertThat(Discovery.hardware(root, List.of())).isEqualTo(new Hardware(1, 512L << 20, List.of()));
    }

    @Test
    void asksTheDriverForGpus() throws IOException {
        assertThat(Discovery.gpus(
                        program("echo 'GPU-1a, NVIDIA A100'; echo '[N/A], Tesla, old'"), Duration.ofMinutes(1)))
                .containsExactly(new Hardware.Gpu("GPU-1a", "NVIDIA A100"), new Hardware.Gpu(null, "Tesla, old"));
    }

    @Test
    void findsNoGpusWhenTheDriverIsAbsentBrokenOrHung() throws IOException {
        assertThat(Discovery.gpus(root + "/absent", Duration.ofMinutes(1))).isEmpty();
        assertThat(Discovery.gpus(program("echo 'failed, sorry'; exit 9"), Duration.ofMinutes(1)))
                .isEmpty();
        assertThat(Discovery.gpus(program("exec sleep 600"), Duration.ofMillis(50)))
                .isEmpty();
    }

    @Test
    void describesThisHost() {
        Hardware hardware = Discovery.hardware();
        assertThat(hardware.processors()).isBetween(1, Discovery.allowedCpus().size());
        assertThat(hardware.memoryBytes()).isPositive();
    }

    private String program(String body) throws IOException {
        Path file = write("nvidia-smi", "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
                .toString();
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        return Files.writeString(root.resolve(name), text);
    }
}
