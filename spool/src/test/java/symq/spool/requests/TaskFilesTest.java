package symq.spool.requests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.host.Task;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.spool.Samples;
import symq.spool.Spool;
import symq.spool.Sweeper;

class TaskFilesTest {
    @TempDir
    Path root;

    private Spool spool;
    private TaskFiles files;
    private Path requests;

    @BeforeEach
    void create() {
        spool = Samples.create(root, 1000);
        files = spool.tasks();
        requests = files.prepare("alpha");
    }

    @Test
    void aRequestIsSeenOnceItIsReadyAndOnlyUnderItsOwnName() throws IOException {
        Task task = draft(new AttemptId(JobId.of(1), 1));
        assertThat(files.waiting("alpha")).isEmpty();

        Files.move(requests.resolve("." + task.name()), requests.resolve(task.name()));
        assertThat(files.waiting("alpha")).containsExactly(task.name());
        assertThat(((TaskFiles.Asked) files.read("alpha", task.name()).orElseThrow()).task())
                .isEqualTo(task);

        String other = "2-1." + task.key();
        Files.move(requests.resolve(task.name()), requests.resolve(other));
        assertThat(files.read("alpha", other)).isEmpty();
        assertThat(requests).isEmptyDirectory();
    }

    @Test
    void whatAnEndedAttemptLeftIsSwept() throws IOException {
        Task task = draft(new AttemptId(JobId.of(1), 1));
        Files.createFile(files.stream(task).resolve("out.0"));
        String shared = files.share(task.attempt(), new byte[1], new byte[1]);
        Files.createSymbolicLink(root.resolve("streams/" + shared + "/failure"), Path.of("9 why"));
        Sweeper sweeper = spool.newSweeper();

        sweeper.sweep(spool.ledger().refresh());
        assertThat(files.stream(task)).isNotEmptyDirectory();
        sweeper.sweep(spool.ledger().refresh());

        assertThat(root.resolve("streams")).isEmptyDirectory();
        assertThat(requests).isEmptyDirectory();
    }

    @Test
    void whatACurrentAttemptHasIsNoLeftover() {
        var attempt = new AttemptId(Samples.submit(spool), 1);
        Samples.commit(
                spool, new Event.HostEnrolled("alpha", "boot", Hardware.withoutLayout(1, 1L << 30, List.of()), null));
        var slice = new Slice(0, "alpha", "alpha", List.of(0), Amounts.NONE, List.of(), false);
        Samples.commit(spool, new Event.Started(attempt, List.of(slice), "alpha"));
        draft(attempt);

        assertThat(files.leftovers(spool.ledger().refresh())).isEmpty();
    }

    private Task draft(AttemptId attempt) {
        var task = new Task(attempt, files.newKey(), List.of("true"), false, null, Map.of("A", "b"), 0, false);
        files.draft("alpha", task);
        return task;
    }

    @Test
    void aFloodIsReadInBoundedRoundsAndWhatCannotBeDeletedIsNotReadAgain() throws IOException {
        for (int i = 0; i < 300; i++) {
            Files.createDirectories(requests.resolve("1-1.%016x/inside".formatted(i)));
        }
        for (int expected : List.of(DropOrder.MOST_PER_ROUND, 300 - DropOrder.MOST_PER_ROUND, 0)) {
            assertThat(files.waiting("alpha"))
                    .hasSize(expected)
                    .allMatch(name -> files.read("alpha", name).isEmpty());
        }
        sweepTwice();
        assertThat(requests).isEmptyDirectory();
    }

    @Test
    void theSweeperEmptiesAnyTreeAndFollowsNoLink() throws Exception {
        Path kept = Files.createDirectory(root.resolve("kept"));
        Files.createFile(kept.resolve("out.0"));
        // Deeper than a path can be long, and with a name that is not text.
        String litter = """
                ln -s "$0" 1-1.0123456789abcdef && mkdir 2-1.0123456789abcdef && cd 2-1.* && mkfifo pipe &&
                odd=$(printf '\\377') && mkdir "$odd" && cd "$odd" && ln -s "$0" link &&
                mkdir -p "$(printf 'directory/%.0s' $(seq 600))"
                """;
        List<Path> places = List.of(root.resolve("streams"), root.resolve("inbox"), requests);
        for (Path place : places) {
            var shell = new ProcessBuilder("sh", "-c", litter, kept.toString());
            assertThat(shell.directory(place.toFile()).start().waitFor()).isZero();
        }
        sweepTwice();
        places.forEach(place -> assertThat(place).isEmptyDirectory());
        assertThat(kept.resolve("out.0")).exists();
    }

    private void sweepTwice() {
        Sweeper sweeper = spool.newSweeper();
        sweeper.sweep(spool.ledger().refresh());
        sweeper.sweep(spool.ledger().refresh());
    }
}
