package symq.spool.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;
import symq.spool.hosts.VisibilityCheck.Outcome;
import symq.spool.migration.ForwardingDisk;
import symq.spool.store.Context;
import symq.spool.store.Envelope;
import symq.spool.store.Layout;
import symq.spool.store.Store;
import symq.spool.store.Ticker;

class VisibilityCheckTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource({"true, ANSWER_NOT_LISTED", "false, ANSWERED"})
    void anAnswerThatComesAtOnceDoesNotHideACache(boolean caches, Outcome expected) throws IOException {
        Files.createDirectory(new Layout(root).orders());
        VisibilityCheck daemons = through(new RealDisk(root));
        // As on sshfs, a listing is kept until this host changes that directory itself.
        Map<Path, List<String>> listings = new HashMap<>();
        Disk mount = new ForwardingDisk(new RealDisk(root)) {
            @Override
            protected Path pathFor(Path path) {
                return path;
            }

            @Override
            public List<String> list(Path directory) throws IOException {
                if (!caches || !listings.containsKey(directory)) {
                    listings.put(directory, super.list(directory));
                }
                return listings.get(directory);
            }

            @Override
            public void rename(Path from, Path to) throws IOException {
                super.rename(from, to);
                listings.remove(to.getParent());
                List.of("a", "b").forEach(daemons::answer);
            }
        };

        assertThat(through(mount).call(List.of("a", "b", "down"), Duration.ZERO))
                .isEqualTo(Map.of("a", expected, "b", expected, "down", Outcome.UNANSWERED));
        try (Stream<Path> left = Files.walk(root)) {
            assertThat(left).allMatch(Files::isDirectory);
        }
    }

    private VisibilityCheck through(Disk disk) {
        return new VisibilityCheck(new Context(
                "id", 1, new Layout(root), new Store(disk, new Random(1)), new Envelope("id"), Ticker.SYSTEM, 1));
    }
}
