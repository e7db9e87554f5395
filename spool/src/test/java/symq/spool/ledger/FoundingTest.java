package symq.spool.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.site.Site;
import symq.spool.MeddledDisk;
import symq.spool.Samples;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;

class FoundingTest {
    @TempDir
    Path root;

    private boolean found(Disk disk) {
        return new Founding(new Event.Founded(Samples.ANN, false, Learning.NONE), Site.unconfigured())
                .create(Samples.place(root, disk));
    }

    @Test
    void aFounderWhoIsOvertakenAddsNoSecondToken() throws IOException {
        Disk slow = MeddledDisk.over(root, (operation, path, call) -> {
            if (operation.equals("rename") && path.getFileName().toString().startsWith(".head")) {
                assertThat(found(new RealDisk(root))).isTrue();
                Samples.submit(Samples.open(root));
            }
            return call.proceed();
        });

        assertThat(found(slow)).isFalse();

        assertThat(Samples.files(root.resolve("head"))).hasSize(1);
        assertThat(Samples.open(root).ledger().refresh().jobs()).hasSize(1);
    }

    @Test
    void aSpoolThatHasLostItsTokenIsNotMadeAnew() throws IOException {
        Samples.submit(Samples.create(root, 1000));
        Files.delete(Samples.files(root.resolve("head")).getFirst());
        Files.delete(root.resolve("head"));

        assertThat(found(new RealDisk(root))).isFalse();
        assertThatThrownBy(() -> Samples.open(root)).hasMessageContaining("holds no token");
    }

    @Test
    void aDirectoryWithOtherFilesIsLeftAlone() throws IOException {
        Path notes = Files.createFile(root.resolve("notes.txt"));

        assertThatThrownBy(() -> found(new RealDisk(root))).hasMessageContaining("notes.txt");
        assertThat(Samples.files(root)).containsExactly(notes);
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        Samples.create(root, 1000);
        Files.writeString(root.resolve("format"), "{\"format\":3,\"novelty\":true}");

        assertThatThrownBy(() -> Samples.open(root)).hasMessageContainingAll("format 3", "newer symq");
    }

    @ParameterizedTest
    @CsvSource({"false,700", "true,755"})
    void onlyPayloadsAndRequestsArePrivate(boolean shared, String rootMode) throws IOException {
        new Founding(new Event.Founded(Samples.ANN, shared, Learning.NONE), Site.unconfigured())
                .create(Samples.place(root, new RealDisk(root)));
        Samples.submit(Samples.open(root));

        assertThat(mode(root)).isEqualTo(rootMode);
        assertThat(mode(root.resolve("inbox"))).isEqualTo("3733");
        assertThat(mode(root.resolve("payloads"))).isEqualTo("700");
        for (Path file : Samples.files(root)) {
            boolean secret = Files.readString(file).contains("secret");
            assertThat(secret).isEqualTo(file.startsWith(root.resolve("payloads")));
            assertThat(mode(file)).isEqualTo(secret ? "600" : "644");
        }
    }

    private static String mode(Path path) throws IOException {
        return Integer.toOctalString((int) Files.getAttribute(path, "unix:mode") & 07777);
    }
}
