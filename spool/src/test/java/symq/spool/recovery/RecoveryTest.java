package symq.spool.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.host.StepBook;
import symq.model.job.ArraySpec;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.orders.Orders;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.state.State;
import symq.spool.MeddledDisk;
import symq.spool.Samples;
import symq.spool.Spool;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;
import symq.spool.requests.Letter;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolGoneException;

class RecoveryTest {
    private static final Event.Founded FOUNDING = new Event.Founded(Samples.ANN, false, Learning.NONE);

    @TempDir
    Path directory;

    private Path root;
    private Spool spool;

    /** Entries 1 to 16 are packed, and in them jobs 1 to 7 have finished. */
    @BeforeEach
    void runSomeJobs() {
        root = directory.resolve("spool");
        spool = Samples.create(root, 8, Samples.keepingFailedFor(Duration.ZERO));
        Samples.commit(
                spool, new Event.HostEnrolled("alpha", "boot", Hardware.withoutLayout(4, 1 << 30, List.of()), null));
        for (int i = 1; i <= 7; i++) {
            Samples.finish(spool, Samples.submit(spool));
            spool.ledger().pack();
        }
    }

    @Test
    void aRestoreHoldsWhatWasWaitingAndGivesNoIdTwice() throws IOException {
        JobId waiting = Samples.submit(spool);
        Path file = backUp();
        Samples.finish(spool, waiting);
        JobId later = Samples.submit(spool);
        List<Path> before = Samples.files(root);

        try (Backup backup = Backup.open(file)) {
            assertThat(recovery().planRestore(backup, 1).notes()).hasSize(2);
        }
        assertThat(Samples.files(root)).isEqualTo(before);
        Recovery.Result result = restore(file);

        assertThat(result.notes())
                .containsExactly(
                        "job 8.symq is held: it may have run or been deleted",
                        "job 9.symq of ann is not in the backup, and is dropped");
        Spool restored = sound();
        State state = restored.ledger().refresh();
        assertThat(state.position().epoch()).isEqualTo(2);
        assertThat(state.job(waiting).orElseThrow().holds()).containsExactly(Hold.SYSTEM);
        assertThat(restored.payloads().read(state.job(waiting).orElseThrow().payload()))
                .contains(Samples.PAYLOAD);
        assertThat(restored.ledger().finished().find(JobId.of(3))).isPresent();
        assertThat(Samples.submit(restored).number()).isEqualTo(2000);
        assertThat(spool.inNewEpoch()).isTrue();
        assertThatThrownBy(() -> Samples.submit(spool)).isInstanceOf(SpoolGoneException.class);
        // What was replaced is a spool still.
        assertThat(Samples.open(result.aside()).ledger().refresh().job(later)).isPresent();

        assertThat(restore(file).epoch()).isEqualTo(3);
        assertThat(Samples.submit(sound()).number()).isEqualTo(4000);
    }

    @Test
    void aRestoreKeepsOnlyTheRunsThatTheHostStillHas() throws IOException {
        JobId goesOn = start(Samples.submit(spool), 0);
        JobId ends = start(Samples.submit(spool), 1);
        Path file = backUp();
        Samples.finish(spool, ends);

        assertThat(restore(file).notes())
                .containsExactly("job 8.symq runs on", "job 9.symq is held: it had started, and may have finished");
        State state = sound().ledger().refresh();
        Orders orders = Orders.of(state, state.host("alpha").orElseThrow());
        assertThat(orders.asOf().epoch()).isEqualTo(2);
        assertThat(orders.orders()).extracting(order -> order.attempt().job()).containsExactly(goesOn);
    }

    @Test
    void recordsOfStepsDoNotHinderARestoreWhereTheLedgerIsGone() throws IOException {
        JobId waiting = Samples.submit(spool);
        Path file = backUp();
        root = directory.resolve("emptied");
        Files.createDirectories(root.resolve("steps/0k"));

        restore(file);

        assertThat(sound().ledger().refresh().job(waiting)).isPresent();
    }

    @Test
    void recordsOfStepsGoWithTheHistoryOfTheirJobs() {
        var forgotten = new AttemptId(JobId.of(1), 1);
        var live = new AttemptId(start(Samples.submit(spool), 0), 1);
        List.of(forgotten, live)
                .forEach(attempt -> spool.steps().publish(attempt, StepBook.empty("alpha", 1, Instant.EPOCH)));

        spool.forgetHistoryBefore(Instant.EPOCH);
        assertThat(spool.steps().book(forgotten)).isPresent();
        spool.forgetHistoryBefore(Instant.MAX);

        assertThat(spool.steps().book(forgotten)).isEmpty();
        assertThat(spool.steps().book(live)).isPresent();
    }

    @Test
    void aRestoreOntoNothingOutranksWhateverHostsRemember() throws IOException {
        start(Samples.submit(spool), 0);
        Path file = backUp();
        root = directory.resolve("elsewhere");

        Recovery.Result result = restore(file);

        assertThat(result.epoch()).isGreaterThan(1_000_000);
        assertThat(sound().ledger().refresh().jobsUnderWay()).isEmpty();
        assertThat(Samples.submit(sound()).number()).isEqualTo(10_001_000);
    }

    @Test
    void aRestoreSaysThatItSetsAnotherSpoolAside() throws IOException {
        Path file = backUp();
        root = directory.resolve("other");
        Spool other = Samples.create(root, 8);
        JobId job = Samples.submit(other);

        Recovery.Result result = restore(file);

        assertThat(result.notes()).last().asString().contains("holds another spool");
        assertThat(sound().id()).isEqualTo(spool.id());
        assertThat(Samples.open(result.aside()).ledger().refresh().job(job)).isPresent();
        assertThatThrownBy(other::checkPresent).isInstanceOf(SpoolGoneException.class);
    }

    @Test
    void aBackupMovesOnWhenAJobEndsUnderIt() throws IOException {
        JobId brief = Samples.submit(spool);
        var once = new AtomicBoolean();
        Spool reader = Samples.open(root, MeddledDisk.over(root, (operation, path, call) -> {
            if (operation.equals("read") && path.getParent().endsWith("payloads/0k") && !once.getAndSet(true)) {
                Samples.finish(spool, brief);
                Samples.submit(spool);
            }
            return call.proceed();
        }));

        assertThat(reader.backUp(OutputStream.nullOutputStream()))
                .isEqualTo(new BackupWriter.Summary(new Position(1, 19), 1, List.of()));
    }

    @ParameterizedTest
    @CsvSource({"create, history", "delete, entries", "delete, payloads"})
    void aManagerThatSleepsThroughARestoreLeavesTheNewFilesAlone(String sleepsAt, String part) throws IOException {
        JobId waiting = Samples.submit(spool);
        Path file = backUp();
        Path payload = spool.payloads()
                .file(spool.ledger().refresh().job(waiting).orElseThrow().payload());
        byte[] leftByACrash = Files.readAllBytes(payload);
        Samples.finish(spool, waiting);
        Files.write(payload, leftByACrash);
        for (int i = 0; i < 5; i++) {
            Samples.finish(spool, Samples.submit(spool));
        }
        Samples.commit(
                spool,
                new Event.HorizonAdvanced(spool.ledger().refresh().position().number()));
        var restored = new ArrayList<Path>();
        Spool sleeper = Samples.open(root, MeddledDisk.over(root, (operation, path, call) -> {
            if (operation.equals(sleepsAt) && path.startsWith(root.resolve(part)) && restored.isEmpty()) {
                CompletableFuture.runAsync(() -> restore(file)).join();
                restored.addAll(ledgerFiles());
            }
            return call.proceed();
        }));

        var _ = catchThrowableOfType(SpoolGoneException.class, () -> {
            State state = sleeper.ledger().refresh();
            sleeper.ledger().pack();
            sleeper.newSweeper().sweep(state);
        });

        assertThat(ledgerFiles()).isNotEmpty().isEqualTo(restored);
        State state = sound().ledger().refresh();
        assertThat(sound().payloads().read(state.job(waiting).orElseThrow().payload()))
                .isPresent();
    }

    private List<Path> ledgerFiles() throws IOException {
        return Samples.files(root).stream()
                .filter(file -> !file.startsWith(root.resolve("aside")))
                .toList();
    }

    @Test
    void aDamagedBackupIsRefusedOrDoesNoHarm() throws IOException {
        Samples.submit(spool);
        Path file = backUp();
        byte[] whole = Files.readAllBytes(file);
        List<String> expected;
        try (Backup backup = Backup.open(file)) {
            expected = recovery().planRestore(backup, 1).notes();
        }
        int refusals = 0;
        for (int at = 0; at < whole.length; at += 53) {
            byte[] bytes = whole.clone();
            bytes[at] ^= 4;
            Files.write(file, bytes);
            try (Backup backup = Backup.open(file)) {
                assertThat(recovery().planRestore(backup, 1).notes()).isEqualTo(expected);
            } catch (SpoolException refused) {
                assertThat(refused).hasMessageContaining(file.toString());
                refusals++;
            }
        }
        assertThat(refusals).isGreaterThan(whole.length / 53 / 2);
    }

    @Test
    void aRepairKeepsWhatFollowsADamagedEntry() throws IOException {
        JobId earlier = Samples.submit(spool);
        Samples.submit(spool);
        JobId later = start(Samples.submit(spool), 0);
        Path damaged = entry(18);
        Samples.flipByte(damaged);
        byte[] bytes = Files.readAllBytes(damaged);

        Recovery.Result result = recovery().repair();

        assertThat(result.notes())
                .containsExactly(
                        "entry 18 is lost",
                        "job 9.symq is lost, and must be submitted again",
                        "job 8.symq is held: it may have run or been deleted");
        State state = sound().ledger().refresh();
        assertThat(state.jobs()).extracting(Job::id).containsExactly(earlier, later);
        assertThat(state.jobsUnderWay()).extracting(Job::id).containsExactly(later);
        assertThat(result.aside().resolve(root.relativize(damaged))).hasBinaryContent(bytes);
    }

    @Test
    void aRunWhoseEndIsLostGivesUpItsProcessorAndIsNotRunAgainUnasked() throws IOException {
        JobId first = start(Samples.submit(spool), 0);
        Samples.finish(spool, first);
        JobId second = start(Samples.submit(spool), 0);
        Files.delete(entry(19));

        recovery().repair();

        State state = Samples.open(root).ledger().refresh();
        assertThat(state.jobsUnderWay()).extracting(Job::id).containsExactly(second);
        assertThat(state.job(first).orElseThrow().wantsStart()).isFalse();
        assertThat(Samples.open(root).verify().callsForRepair()).isFalse();
    }

    @Test
    void aLostTokenCostsNothing() throws IOException {
        start(Samples.submit(spool), 0);
        Samples.submit(spool);
        State before = spool.ledger().refresh();
        Files.delete(Samples.files(root.resolve("head")).getFirst());
        assertThatThrownBy(() -> Samples.open(root)).hasMessageContainingAll("head", "symq repair");

        assertThat(recovery().repair().notes()).isEmpty();

        assertThat(sound().ledger().refresh().jobs()).containsExactlyElementsOf(before.jobs());
    }

    @Test
    void aSpoolThatHasLostItsFirstEntryIsFoundedAgain() throws IOException {
        root = directory.resolve("young");
        JobId job = Samples.submit(Samples.create(root, 8));
        Samples.flipByte(entry(1));

        recovery().repair();

        State state = sound().ledger().refresh();
        assertThat(state.owner()).isEqualTo(Samples.ANN);
        assertThat(state.job(job)).isPresent();
    }

    @Test
    void aRepairThatDiesAtAnyRenameCanBeRunAgain() throws IOException {
        JobId job = Samples.submit(spool);
        boolean died = true;
        for (int renames = 0; died; renames++) {
            var left = new AtomicInteger(renames);
            Disk dying = MeddledDisk.over(root, (operation, _, call) -> {
                if (operation.equals("rename") && left.getAndDecrement() <= 0) {
                    throw new InternalError("killed");
                }
                return call.proceed();
            });
            died = catchThrowable(() -> new Recovery(Samples.place(root, dying), "ann", FOUNDING).repair()) != null;
            assertThat(died).isEqualTo(left.get() < 0);
            if (recovery().finish().isEmpty()) {
                recovery().repair();
            }
            assertThat(sound().ledger().refresh().job(job)).isPresent();
            renames += renames < 2 ? 0 : 1;
        }
    }

    @Test
    void aRepairThatRunsOutOfSpaceLeavesTheSpoolAsItWas() throws IOException {
        List<Path> before = Samples.files(root);
        Disk full = MeddledDisk.over(root, (operation, path, call) -> {
            if (operation.equals("create") && path.getParent().endsWith("entries")) {
                throw new IOException("No space left on device");
            }
            return call.proceed();
        });

        assertThatThrownBy(() -> new Recovery(Samples.place(root, full), "ann", FOUNDING).repair())
                .hasMessageContaining("No space left");
        assertThat(Samples.files(root)).isEqualTo(before);
    }

    @Test
    void aNewerFormatIsRefusedUntouched() throws IOException {
        Path file = backUp();
        Files.writeString(root.resolve("format"), "{\"format\":3,\"other\":true}\n");
        Set<String> reads = Set.of("read", "list", "refresh");
        Disk watched = MeddledDisk.over(root, (operation, _, call) -> {
            assertThat(reads).contains(operation);
            return call.proceed();
        });
        var recovery = new Recovery(Samples.place(root, watched), "ann", FOUNDING);

        try (Backup backup = Backup.open(file)) {
            assertThatThrownBy(() -> Samples.open(root, watched)).hasMessageContaining("install a newer symq");
            assertThatThrownBy(recovery::repair).hasMessageContaining("install a newer symq");
            assertThatThrownBy(() -> recovery.planRestore(backup, 1)).hasMessageContaining("install a newer symq");
        }
    }

    @Test
    void oldHistoryGoesAndAllElseStillWorks() throws IOException {
        JobId slow = Samples.submit(spool);
        JobSpec spec = Samples.SPEC.withKind(new ArraySpec(Indices.parse("1-2"), null, false));
        JobId array = spool.requester(Samples.ANN, Samples::accept)
                .send(new Letter.Submission(spec, false, Samples.PAYLOAD))
                .job();
        Samples.finish(spool, start(array.task(1), 0));
        churn(7);
        spool.forgetOldHistory(spool.ledger().refresh());
        spool.forgetHistoryBefore(Instant.EPOCH);
        assertThat(root.resolve("history/0k/0.entries.gz")).exists();

        spool.forgetHistoryBefore(Instant.MAX);

        assertThat(Samples.files(root.resolve("history")))
                .map(file -> file.getFileName().toString())
                .containsExactly("2.index", "2.jobs.gz", "3.entries.gz", "3.index", "3.jobs.gz", "base-24.json.gz");
        Path file = backUp();
        for (Path checkpoint : Samples.files(root.resolve("checkpoints"))) {
            Files.delete(checkpoint);
        }
        for (int round = 0; round < 2; round++) {
            Spool reader = sound();
            assertThat(reader.ledger().refresh().jobs()).extracting(Job::id).containsExactly(slow, array);
            var finished = new ArrayList<JobId>();
            reader.ledger().finished().forEach(job -> finished.add(job.id()));
            assertThat(finished).map(JobId::toString).containsExactly("9[1]", "12", "13", "14", "15", "16");
            assertThat(reader.ledger().finished().find(JobId.of(3))).isEmpty();
            assertThat(reader.ledger().finished().find(array.task(1))).isPresent();
            assertThat(reader.journal().about(JobId.of(13))).hasSize(2);
            assertThat(reader.journal().about(slow)).hasSize(round);
            assertThat(reader.journal()
                            .since(0, reader.journal().head())
                            .getFirst()
                            .link()
                            .number())
                    .isEqualTo(25);
            restore(file);
        }

        spool = sound();
        Samples.commit(spool, new Event.TasksDropped(array, Indices.of(2), "ann"));
        churn(9);
        spool.forgetHistoryBefore(Instant.MAX);
        assertThat(Samples.files(root.resolve("history"))).hasSize(4);
        sound();
    }

    private void churn(int jobs) {
        for (int i = 0; i < jobs; i++) {
            Samples.finish(spool, Samples.submit(spool));
            spool.ledger().pack();
        }
    }

    private JobId start(JobId job, int processor) {
        var slice = new Slice(0, "alpha", "alpha", List.of(processor), Amounts.NONE, List.of(), false);
        Samples.commit(spool, new Event.Started(new AttemptId(job, 1), List.of(slice), "alpha"));
        return job;
    }

    private Path entry(long number) throws IOException {
        return Samples.files(root.resolve("entries")).stream()
                .filter(file -> file.getFileName().toString().startsWith(number + "."))
                .findFirst()
                .orElseThrow();
    }

    private Path backUp() throws IOException {
        Path file = directory.resolve("backup.zip");
        try (OutputStream out = Files.newOutputStream(file)) {
            assertThat(spool.backUp(out).problems()).isEmpty();
        }
        return file;
    }

    private Recovery.Result restore(Path file) {
        try (Backup backup = Backup.open(file)) {
            return recovery().restore(backup, recovery().planRestore(backup, 1));
        }
    }

    private Recovery recovery() {
        return new Recovery(Samples.place(root, new RealDisk(root)), "ann", FOUNDING);
    }

    private Spool sound() {
        Spool opened = Samples.open(root);
        assertThat(opened.verify().problems()).isEmpty();
        return opened;
    }
}
