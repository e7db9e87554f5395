package symq.spool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import symq.model.JobId;
import symq.model.Position;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.outcome.Cause;
import symq.model.outcome.Outcome;
import symq.model.payload.Payload;
import symq.model.request.Answer;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.planner.scheduling.PolicyPlanner;
import symq.spool.disk.RealDisk;
import symq.spool.ledger.FormatChecklist;
import symq.spool.recovery.Audit;
import symq.spool.recovery.Backup;
import symq.spool.recovery.Recovery;
import symq.spool.store.Layout;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/**
 * Every spool that a release could write in this format must open in every later one. {@code spool/src/test/resources}
 * keeps what {@link FormatSample} wrote for each feature level, and a sample that has been released is never changed.
 */
class FormatTest {
    private static final Path CHECKOUT = Path.of(System.getProperty("symq.checkout"));
    private static final Path SAMPLES = CHECKOUT.resolve("spool/src/test/resources");

    @TempDir
    Path scratch;

    static List<Path> samples() throws IOException {
        try (Stream<Path> all = Files.list(SAMPLES)) {
            return all.filter(sample -> sample.getFileName().toString().startsWith("format-" + Spool.FORMAT))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("samples")
    void everyKindOfFileInASampleIsWrittenAsItWas(Path sample) throws IOException {
        assertThat(missingFrom(sample)).isEmpty();
    }

    @Test
    void aSampleWrittenNowHoldsEveryKindOfFile() throws IOException {
        String name = System.getProperty("sample");
        Path sample = name == null ? scratch.resolve("new") : SAMPLES.resolve(name);
        FormatSample.write(sample);
        assertThat(missingFrom(sample))
                .as("what FormatSample must come to write")
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("samples")
    void aSampleReplaysAndTakesNewJobs(Path sample) throws IOException {
        for (String name : List.of(FormatSample.WHOLE, FormatSample.TRIMMED)) {
            Spool spool = copy(sample.resolve(name));
            State state = spool.ledger().refresh();
            assertThat(spool.verify().problems()).isEmpty();
            assertThat(spool.requester(state.owner(), Admission::decide).send(SampleLetters.JOBS.getFirst()))
                    .isEqualTo(Answer.accepted(JobId.of(state.nextJobNumber())));
        }
    }

    @ParameterizedTest
    @MethodSource("samples")
    void aSamplesBackupCanBeRestored(Path sample) {
        SpoolPlace place = place(scratch.resolve("restored"));
        var recovery = new Recovery(place, "ann", new Event.Founded(FormatSample.ANN, false, PolicyPlanner.LEARNING));
        try (Backup backup = Backup.open(sample.resolve(FormatSample.BACKUP))) {
            recovery.restore(backup, recovery.planRestore(backup, 0));
        }
        Spool spool = Spool.open(place).orElseThrow();
        assertThat(spool.ledger().refresh().jobs()).isNotEmpty();
        assertThat(spool.verify().problems()).isEmpty();
    }

    @Test
    void theFirstSampleStillMeansTheSame() throws IOException {
        Spool spool = copy(SAMPLES.resolve("format-2").resolve(FormatSample.WHOLE));
        State state = spool.ledger().refresh();

        assertThat(spool.verify()).isEqualTo(new Audit.Findings(113, 35, 35, List.of()));
        assertThat(state.position()).isEqualTo(new Position(2, 113));
        assertThat(state.jobs())
                .hasSize(25)
                .extracting(job -> job.id() + " " + job.phase(state.time()))
                .contains("3[] HELD", "6 WAITING", "2000 RUNNING", "2001 HELD", "2013[1] EXITING", "2017[0] RUNNING");
        assertThat(state.agenda().reservations()).extracting(Reservation::id).containsExactly("R3", "M2");
        assertThat(spool.ledger().finished().find(JobId.of(13)).orElseThrow().outcome())
                .extracting(Outcome::exitStatus, Outcome::causes)
                .containsExactly(7, List.of(new Cause.Reported("the epilogue failed")));
        assertThat(spool.payloads()
                        .read(state.job(JobId.of(6)).orElseThrow().payload())
                        .orElseThrow()
                        .program())
                .isEqualTo(new Payload.Script("true\n", "/bin/sh", List.of("a"), List.of()));
        assertThat(spool.mailbox("n1").ordersAfter(Position.NONE).orElseThrow().asOf())
                .isEqualTo(state.position());
        assertThat(spool.hostFiles().report("n2")).isPresent();
    }

    @Test
    void theManualNamesEveryEvent() throws IOException {
        String page = Files.readString(CHECKOUT.resolve("docs/internals/spool-format.md"));
        assertThat(Event.class.getPermittedSubclasses())
                .allSatisfy(event -> assertThat(page).contains("`" + event.getSimpleName() + "`"));
    }

    private Set<String> missingFrom(Path sample) throws IOException {
        var checklist = new FormatChecklist();
        checklist.takeIn(copy(sample.resolve(FormatSample.WHOLE)));
        checklist.takeIn(copy(sample.resolve(FormatSample.TRIMMED)));
        return checklist.missing();
    }

    /** Git keeps no empty directory. */
    private Spool copy(Path spool) throws IOException {
        Path root = scratch.resolve(spool.getFileName().toString());
        for (Layout.Directory directory : new Layout(root).directories()) {
            Files.createDirectories(directory.path());
        }
        try (Stream<Path> tree = Files.walk(spool)) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                Path copy = root.resolve(spool.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
        return Spool.open(place(root)).orElseThrow();
    }

    private static SpoolPlace place(Path root) {
        return new SpoolPlace(root, "n1", new RealDisk(root), Ticker.SYSTEM, new Random());
    }
}
