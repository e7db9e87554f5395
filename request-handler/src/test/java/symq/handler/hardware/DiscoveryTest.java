package symq.handler.hardware;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.site.Hardware;

/** The files here are synthetic, written from their documented formats. */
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
        assertThat(totals()).isEqualTo(Hardware.withoutLayout(9, 8L << 30, List.of()));
    }

    @Test
    void takesTheTightestLimitAlongAVersion2Path() throws IOException {
        write("proc/self/cgroup", "0::/a/b\n");
        write("proc/self/mountinfo", "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
        write("sys/fs/cgroup/a/cpu.max", "250000 100000\n");
        write("sys/fs/cgroup/a/memory.max", "max\n");
        write("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
        write("sys/fs/cgroup/a/b/memory.max", "1073745920\n");
        assertThat(totals()).isEqualTo(Hardware.withoutLayout(3, 1L << 30, List.of()));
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
        assertThat(totals()).isEqualTo(Hardware.withoutLayout(1, 512L << 20, List.of()));
    }

    @Test
    void describesThisHost() {
        Hardware hardware = Discovery.survey(GpuListing.UNKNOWN).hardware();
        assertThat(hardware.processors()).isBetween(1, Discovery.allowedCpus().size());
        assertThat(hardware.memoryBytes()).isPositive();
    }

    @Test
    void placesEachAllowedCpuInItsCoreCacheAndNode() throws IOException {
        write("proc/self/status", "Cpus_allowed_list:\t1-3,5\n");
        write("sys/devices/system/node/online", "0,2-3\n");
        write("sys/devices/system/node/node0/cpulist", "0-1,4-5\n");
        write("sys/devices/system/node/node2/cpulist", "2-3,6-7\n");
        write("sys/devices/system/node/node3/cpulist", "\n");
        for (int cpu = 0; cpu < 8; cpu++) {
            String directory = "sys/devices/system/cpu/cpu" + cpu;
            String core = cpu % 4 + "," + (cpu % 4 + 4) + "\n";
            write(directory + "/topology/thread_siblings_list", core);
            write(directory + "/cache/index0/shared_cpu_list", core);
            write(directory + "/cache/index1/shared_cpu_list", cpu % 4 < 2 ? "0-1,4-5\n" : "2-3,6-7\n");
        }

        Survey survey = Discovery.survey(root, GpuListing.UNKNOWN);

        assertThat(survey.allowedCpus()).containsExactly(1, 2, 3, 5);
        assertThat(survey.hardware().cpus())
                .containsExactly(
                        new Hardware.Cpu(0, 0, 0),
                        new Hardware.Cpu(1, 1, 2),
                        new Hardware.Cpu(2, 1, 2),
                        new Hardware.Cpu(0, 0, 0));
    }

    @Test
    void takesAHiddenLayoutAsFlat() {
        assertThat(Discovery.survey(root, GpuListing.UNKNOWN).hardware().cpus())
                .hasSize(9)
                .endsWith(new Hardware.Cpu(8, 0, 0));
    }

    private Hardware totals() {
        Hardware found = Discovery.survey(root, GpuListing.UNKNOWN).hardware();
        return Hardware.withoutLayout(found.processors(), found.memoryBytes(), found.gpus());
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        return Files.writeString(root.resolve(name), text);
    }
}
