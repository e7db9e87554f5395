package symq.spool.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountTest {
    private static final List<Mount> MOUNTED = Mount.parse("""
            /dev/sda1 / ext4 rw,relatime 0 0
            server:/other /my nfs ro 0 0
            systemd-1 /my\\040lab autofs rw 0 0
            server:/lab /my\\040lab nfs rw,nocto 0 0
            """);

    @Test
    void theDeepestAndLatestMountHoldsAPath() {
        assertThat(Mount.deepest(MOUNTED, Path.of("/my lab/spool"))
                        .orElseThrow()
                        .options())
                .containsExactly("rw", "nocto");
        assertThat(Mount.deepest(MOUNTED, Path.of("/myself")).orElseThrow().type())
                .isEqualTo("ext4");
    }

    @Test
    void aFilesystemOfFstabIsMissingUntilItIsMounted() {
        List<Mount> fstab = Mount.parse("""
                # server:/old /old nfs defaults
                UUID=1\t/\text4\tdefaults\t0 1
                /swapfile none swap sw
                server:/other   /my/   nfs defaults
                server:/home /home nfs defaults
                """);

        assertThat(Mount.missing(fstab, MOUNTED, Path.of("/home/ann/spool")).map(Mount::point))
                .contains(Path.of("/home"));
        for (String path : List.of("/my/spool", "/old/spool", "/homely")) {
            assertThat(Mount.missing(fstab, MOUNTED, Path.of(path))).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:/b /m fuse.sshfs rw           | ignores fsync |
            sshfs#a:/b /m fuse rw           | ignores fsync |
            beegfs_nodev /m beegfs rw       | ignores fsync |
            //a/b /m cifs rw,cache=strict   | to the server |
            s3fs /m fuse.s3fs rw            | start twice   |
            a:/b /m nfs4 rw,nocto           | with cto      |
            /dev/b /m ext4 rw,nobarrier     |               | mount it without
            tmpfs /m tmpfs rw               |               | a reboot loses
            a:/b /m nfs rw,vers=3           |               |
            mfs#a:9421 /m fuse.mfs rw       |               |
            mfs#a:9421 /m fuse rw           |               |
            """)
    void eachFilesystemIsRefusedOrWarnedOfOrTaken(String line, String refusal, String warning) {
        Mount mount = Mount.parse(line).getFirst();

        assertThat(MountFlaws.refusal(mount).orElse("none")).contains(refusal == null ? "none" : refusal);
        assertThat(MountFlaws.warning(mount).orElse("none")).contains(warning == null ? "none" : warning);
    }
}
