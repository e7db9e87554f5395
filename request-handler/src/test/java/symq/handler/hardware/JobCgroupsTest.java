package symq.handler.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.handler.WorkplaceException;
import symq.handler.hardware.JobCgroups.Controller;
import symq.handler.hardware.JobCgroups.Home;

class JobCgroupsTest {
    private static final String UNIFIED = "30 25 0:26 / /cg rw - cgroup2 cgroup2 rw\n";

    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }

    @Test
    void versionOneGoesBelowOurOwnGroupsWhereTheyCanBeWritten() throws IOException {
        write("proc/self/cgroup", "5:devices:/\n4:memory:/box/a\n3:cpuset:/\n2:pids:/elsewhere\n0::/\n");
        write("proc/self/mountinfo", UNIFIED + """
                31 25 0:27 /box /memory rw - cgroup cgroup rw,memory
                32 25 0:28 / /cpuset ro,nosuid - cgroup cgroup rw,cpuset
                33 25 0:29 /box /pids rw - cgroup cgroup rw,pids
                34 25 0:30 / /devices rw - cgroup cgroup rw,devices
                """);
        write(
                "proc/driver/nvidia/gpus/0000:3b:00.0/information",
                "Model: \t\t Tesla\nGPU UUID: \t GPU-ab-12\nBus Type: \t PCIe\nDevice Minor: \t 3\n");

        assertThat(JobCgroups.find(root, "").withGpusIn(root))
                .isEqualTo(new JobCgroups(
                        Map.of(
                                Controller.MEMORY,
                                new Home(root.resolve("memory/a"), 1),
                                Controller.DEVICES,
                                new Home(root.resolve("devices"), 1)),
                        Map.of("GPU-ab-12", 3)));
        assertThat(JobCgroups.find(root, "None")).isEqualTo(JobCgroups.NONE);
    }

    @Test
    void versionTwoOffersWhatIsHandedDown() throws IOException {
        write("proc/self/cgroup", "0::/\n");
        write("proc/self/mountinfo", UNIFIED);
        write("cg/cgroup.subtree_control", "cpu memory pids\n");

        var top = new Home(root.resolve("cg"), 2);
        assertThat(JobCgroups.find(root, "").homes())
                .isEqualTo(Map.of(Controller.MEMORY, top, Controller.PIDS, top, Controller.DEVICES, top));
    }

    @Test
    void aDelegatedSubtreeMustBeNamedAndHoldUs() throws IOException {
        write("proc/self/cgroup", "0::/symq/daemon\n");
        write("proc/self/mountinfo", UNIFIED);
        write("cg/symq/cgroup.type", "domain\n");
        write("cg/symq/cgroup.subtree_control", "memory\n");
        write("cg/symq/daemon/cgroup.type", "domain threaded\n");
        write("cg/symq/daemon/cgroup.subtree_control", "pids\n");
        write("cg/other/cgroup.subtree_control", "memory\n");

        assertThat(JobCgroups.find(root, "").homes()).isEmpty();
        assertThat(JobCgroups.find(root, root + "/cg/symq/").homes())
                .containsEntry(Controller.MEMORY, new Home(root.resolve("cg/symq"), 2));
        for (String wrong : List.of(root + "/cg/other", root.toString(), "off")) {
            assertThatThrownBy(() -> JobCgroups.find(root, wrong))
                    .isInstanceOf(WorkplaceException.class)
                    .hasMessageStartingWith("SYMQ_CGROUP=" + wrong + " is not");
        }
    }

    @Test
    void aSubtreeBesideOursIsUsedWhereThereIsOne() throws IOException {
        write("proc/self/cgroup", "0::/slice/symq.service\n");
        write("proc/self/mountinfo", UNIFIED);
        write("cg/slice/symq.service/cgroup.subtree_control", "\n");
        assertThat(JobCgroups.find(root, "../jobs.service")).isEqualTo(JobCgroups.find(root, ""));

        write("cg/slice/jobs.service/cgroup.subtree_control", "memory\n");
        assertThat(JobCgroups.find(root, "../jobs.service").homes())
                .containsEntry(Controller.MEMORY, new Home(root.resolve("cg/slice/jobs.service"), 2));
    }
}
