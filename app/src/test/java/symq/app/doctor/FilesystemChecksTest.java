package symq.app.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FilesystemChecksTest {
    @Test
    void theDeepestMountGivesTheOptions() {
        String table = """
                /dev/sda1 / ext4 rw,relatime 0 0
                server:/lab /my\\040lab nfs rw,nocto 0 0
                server:/other /my nfs ro 0 0
                """;

        assertThat(FilesystemChecks.mountOptions(table, Path.of("/my lab/spool")))
                .containsExactly("rw", "nocto");
        assertThat(FilesystemChecks.mountOptions(table, Path.of("/myself"))).containsExactly("rw", "relatime");
    }
}
