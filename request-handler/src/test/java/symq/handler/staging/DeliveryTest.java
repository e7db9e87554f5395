package symq.handler.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.JobId;

class DeliveryTest {
    private static final JobId JOB = JobId.of(7);

    private final Instant began = Instant.now().minus(Duration.ofHours(1));

    @TempDir
    Path store;

    private void stage(Delivery delivery, String source, String content) {
        delivery.begin(Path.of(source), false);
        try {
            new LocalFiles(delivery).write(store + "/r", new ByteArrayInputStream(content.getBytes(UTF_8)), false);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void writeEarlier(String name, String content) throws IOException {
        Files.setLastModifiedTime(
                Files.writeString(store.resolve(name), content), FileTime.from(began.minusSeconds(60)));
    }

    private Map<String, String> stored() throws IOException {
        var all = new TreeMap<String, String>();
        try (Stream<Path> files = Files.list(store)) {
            for (Path file : files.toList()) {
                all.put(store.relativize(file).toString(), Files.readString(file));
            }
        }
        return all;
    }

    @Test
    void aSuccessReplacesAnEarlierResult() throws IOException {
        writeEarlier("r", "old");
        var delivery = new Delivery(JOB, true, began);
        stage(delivery, "a", "new");

        assertThat(stored()).isEqualTo(Map.of("r", "new"));
        assertThat(delivery.notes()).isEmpty();
    }

    @Test
    void whatWasWrittenWhileTheJobRanIsKeptUnlessItIsTheSame() throws IOException {
        Files.writeString(store.resolve("r"), "another's");
        stage(new Delivery(JOB, true, began), "a", "ours");
        stage(new Delivery(JobId.of(8), true, began), "a", "ours");

        assertThat(stored()).isEqualTo(Map.of("r", "ours", "r.before-7", "another's"));
    }

    @Test
    void aSecondTryReplacesTheFirstAndASecondTransferDoesNot() throws IOException {
        var delivery = new Delivery(JOB, true, began);
        stage(delivery, "a/r", "first try");
        stage(delivery, "a/r", "a");
        stage(delivery, "b/r", "b");

        assertThat(stored()).isEqualTo(Map.of("r", "b", "r.before-7", "a"));
    }

    @Test
    void eachFailedAttemptKeepsItsOwnFile() throws IOException {
        writeEarlier("r", "good");
        for (String content : List.of("one", "two", "good")) {
            stage(new Delivery(JOB, false, began), "a", content);
        }

        assertThat(stored()).isEqualTo(Map.of("r", "good", "r.failed-7", "one", "r.failed-7.2", "two"));
    }

    @Test
    void aLinkIsReplacedAndItsTargetIsNot() throws IOException {
        writeEarlier("target", "old");
        Files.createSymbolicLink(store.resolve("r"), Path.of("target"));
        stage(new Delivery(JOB, true, Instant.now().plusSeconds(60)), "a", "new");

        assertThat(stored()).isEqualTo(Map.of("r", "new", "target", "old"));
    }

    @Test
    void tasksThatDeliverAtOnceLoseNothing() throws Exception {
        List<String> results = IntStream.range(0, 40).mapToObj(String::valueOf).toList();
        List<Thread> tasks = results.stream()
                .map(index -> Thread.ofPlatform()
                        .start(() -> stage(
                                new Delivery(JOB.array().task(Integer.parseInt(index)), true, began), "a", index)))
                .toList();
        for (Thread task : tasks) {
            task.join();
        }

        assertThat(stored().values()).containsExactlyInAnyOrderElementsOf(results);
    }
}
