package symq.app.localfiles;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.handler.hardware.JobCgroups;

class CgroupNoteTest {
    @Test
    void itReadsAsWrittenOrNotAtAll(@TempDir Path attempts) throws IOException {
        var note = new CgroupNote(attempts);
        assertThat(note.read()).isEmpty();
        var home = new JobCgroups.Home(Path.of("/sys/fs/cgroup/a b"), 2);
        for (JobCgroups cgroups : List.of(
                new JobCgroups(Map.of(JobCgroups.Controller.PIDS, home), Map.of("GPU-a", 3)), JobCgroups.NONE)) {
            note.write(cgroups);
            assertThat(note.read()).contains(cgroups);
        }
        for (String damaged : List.of("pids 2", "pods 2 /cg", "pids x /cg", "pids 2 /\0")) {
            Files.writeString(attempts.resolve("cgroups"), damaged);
            assertThat(note.read()).as(damaged).isEmpty();
        }
    }
}
