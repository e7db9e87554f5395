package symq.spool.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.Job;
import symq.model.site.Host;
import symq.model.state.State;
import symq.spool.MeddledDisk;
import symq.spool.Samples;
import symq.spool.Spool;
import symq.spool.disk.Disk;
import symq.spool.hosts.Startups;
import symq.spool.ledger.History;
import symq.spool.ledger.Journal;
import symq.spool.ledger.Link;
import symq.spool.ledger.Token;
import symq.spool.migration.Format1Spool;
import symq.spool.store.Checksum;
import symq.spool.store.Layout;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Store;

/** On spools that the last release of format 1 wrote. A step is one call to the disk. */
class MigrationTest {
    private static final Path SAMPLES = Path.of("src/test/resources/format-1");
    private static final Path ROOT = Path.of("/spool");
    private static final Layout LAYOUT = new Layout(ROOT);
    private static final Set<String> READS = Set.of("read", "list", "refresh", "surelyHas");

    private static final class Killed extends Error {}

    private final Random random = new Random(1);
    private MemoryDisk disk;

    @ParameterizedTest
    @ValueSource(strings = {"whole", "trimmed"})
    void everyEntryJobAndScriptIsKeptAndTheHostsAreStopped(String sample) throws IOException {
        load(sample);
        ReadableChain old = ReadableChain.at(place(disk)).orElseThrow();
        var entries = new ArrayList<Link>();
        old.forEachAfter(
                new History(old.context()).baseNumber(),
                stored -> entries.add(stored.entry().link()));
        var finished = new ArrayList<Job>();
        var history = new History(old.context());
        history.segments().forEach(segment -> finished.addAll(history.jobs(segment)));
        Map<Path, Integer> oldFiles = disk.files(LAYOUT.history());

        migrate(disk);

        Spool spool = sound();
        State state = spool.ledger().refresh();
        assertThat(spool.journal().since(0, spool.journal().head()))
                .extracting(Journal.Item::link)
                .startsWith(entries.toArray(Link[]::new))
                .hasSize(entries.size() + 1);
        assertThat(state.position().epoch()).isEqualTo(old.epoch() + 1);
        assertThat(finished)
                .isNotEmpty()
                .allSatisfy(job ->
                        assertThat(spool.ledger().finished().find(job.id())).contains(job));
        assertThat(state.jobs())
                .isNotEmpty()
                .allSatisfy(
                        job -> assertThat(spool.payloads().read(job.payload())).isPresent());
        assertThat(state.hosts())
                .extracting(Host::contact)
                .contains(Host.Contact.STOPPED)
                .doesNotContain(Host.Contact.UP, Host.Contact.SILENT);
        assertThat(disk.files(LAYOUT.aside()).values()).containsAll(oldFiles.values());
        assertThat(new Migration(place(disk)).isDue()).isFalse();
    }

    @Test
    void daemonsAreRevivedAsTheyWereAndWaitingRequestsAreWithdrawn() throws IOException {
        load("whole");
        disk.create(LAYOUT.inbox().resolve("00000000000000aa.taken"), new byte[0], Layout.DROPPED_FILE, false);
        var started =
                new Startups(ReadableChain.at(place(disk)).orElseThrow().context()).recall("n1", Startups.Role.HANDLER);

        migrate(disk);

        Spool spool = sound();
        assertThat(spool.startups().recall("n1", Startups.Role.HANDLER))
                .isPresent()
                .isEqualTo(started);
        assertThat(disk.list(LAYOUT.inbox())).isNotEmpty().allMatch(name -> name.endsWith(".withdrawn"));
        assertThat(spool.hostFiles().report("n1")).isEmpty();
        assertThat(spool.hostFiles(Format1Spool.envelope(spool.id())).report("n1"))
                .isPresent();
    }

    @Test
    void killedAtAnyStepItLeavesOneWholeSpoolAndTheNextUseGoesOn() throws IOException {
        Contents expected = undisturbed();
        for (int step = 0, steps = steps(); step < steps; step++) {
            for (boolean powerFails : List.of(false, true)) {
                load("trimmed");
                killAt(step, powerFails);
                if (Fence.switching(store(), LAYOUT).isEmpty()) {
                    ReadableChain left = ReadableChain.at(place(disk)).orElseThrow();
                    assertThat(new ChainRebuilder(left, null, 0, null, _ -> true).notes())
                            .isEmpty();
                }
                killAt(random.nextInt(steps), powerFails);

                migrate(disk);
                sound();
                disk.losePower(random);

                assertThat(contents())
                        .as("step %d, power fails: %b", step, powerFails)
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void oneThatSleepsAtAnyStepSpoilsNothingThatAnotherHasDone() throws IOException {
        Contents expected = undisturbed();
        for (int step = 0, calls = calls(); step < calls; step++) {
            load("trimmed");
            var done = new AtomicBoolean();

            migrate(at(step, _ -> true, call -> {
                migrate(disk);
                assertThat(contents()).isEqualTo(expected);
                Samples.submit(sound());
                done.set(true);
                return call.proceed();
            }));

            assertThat(done).isTrue();
            assertThat(contents().jobs())
                    .as("call %d", step)
                    .startsWith(expected.jobs().toArray(Job[]::new))
                    .hasSize(expected.jobs().size() + 1);
        }
    }

    @Test
    void aCallThatFailsMayHaveHappenedOrMayYet() throws IOException {
        Contents expected = undisturbed();
        for (int step = 0, steps = steps(); step < steps; step++) {
            load("trimmed");
            var late = new ArrayList<MeddledDisk.Call>();
            var delay = new AtomicInteger(random.nextBoolean() ? 0 : random.nextInt(40));
            Disk lagging = meddled(disk, (_, _, call) -> {
                if (!late.isEmpty() && delay.getAndDecrement() == 0) {
                    land(late.removeFirst());
                }
                return call.proceed();
            });
            var count = new AtomicInteger();
            int failing = step;

            migrate(meddled(lagging, (operation, _, call) -> {
                if (!READS.contains(operation) && count.getAndIncrement() == failing) {
                    if (operation.equals("rename")) {
                        late.add(call);
                    }
                    throw new IOException("Input/output error");
                }
                return call.proceed();
            }));
            List.copyOf(late).forEach(MigrationTest::land);

            assertThat(contents()).as("step %d", step).isEqualTo(expected);
        }
    }

    @Test
    void anOldCommitIsKeptOrRefusedWheneverItComes() throws IOException {
        var outcomes = new HashSet<Boolean>();
        for (int step = 0, calls = calls(); step < calls; step++) {
            load("trimmed");
            Token seen = Fence.tokenIn(store(), LAYOUT).orElseThrow();
            var committed = new AtomicBoolean();

            migrate(at(step, _ -> true, call -> {
                committed.set(commitAsTheRelease(seen));
                return call.proceed();
            }));

            assertThat(sound().ledger().refresh().host("n1").orElseThrow().strikes())
                    .as("call %d", step)
                    .isEqualTo(committed.get() ? 2 : 0);
            assertThat(commitAsTheRelease(seen)).isFalse();
            outcomes.add(committed.get());
        }
        assertThat(outcomes).hasSize(2);
    }

    @Test
    void anOldManagerThatWakesAfterwardsWritesWhereNobodyReads() throws IOException {
        Contents expected = undisturbed();
        var old = new MemoryDisk(SAMPLES.resolve("trimmed"), ROOT);

        disk.makeDirectory(LAYOUT.history().resolve("0"), 0);
        for (Path file : old.files(LAYOUT.history()).keySet()) {
            store().publish(file, old.read(file), 0, true);
        }

        assertThat(contents()).isEqualTo(expected);
    }

    @Test
    void aFullDiskLeavesTheOldSpoolAsItWas() throws IOException {
        load("trimmed");
        Map<Path, Integer> before = disk.files(ROOT);
        for (int room = 0; ; room++) {
            var left = new AtomicInteger(room);
            Disk filling = meddled(disk, (operation, path, call) -> {
                // The switch itself writes only empty files.
                if (operation.equals("create") && !path.endsWith(".replaced") && left.getAndDecrement() <= 0) {
                    throw new IOException("No space left on device");
                }
                return call.proceed();
            });
            try {
                migrate(filling);
                assertThat(room).isGreaterThan(5);
                sound();
                return;
            } catch (SpoolException full) {
                assertThat(full).hasMessageContaining("No space left");
                assertThat(disk.files(ROOT)).isEqualTo(before);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"checkpoints/96.json.gz", "history/0/2.jobs.gz", "history/0/2.index", "format", "reports/n1"})
    void damageToWhatTheEntriesRepeatCostsNothing(String file) throws IOException {
        load("whole");
        migrate(disk);
        Contents expected = contents();
        load("whole");
        disk.truncate(ROOT.resolve(file));

        migrate(disk);

        assertThat(contents()).isEqualTo(expected);
    }

    @Test
    void whatWouldLoseAnythingIsLeftToARepair() throws IOException {
        load("whole");
        disk.truncate(LAYOUT.history().resolve("0/1.entries.gz"));
        Map<Path, Integer> before = disk.files(LAYOUT.history());
        List<String> token = disk.list(LAYOUT.head());

        assertThatThrownBy(() -> migrate(disk)).hasMessageContainingAll("is damaged", "symq repair");

        assertThat(disk.files(LAYOUT.history())).isEqualTo(before);
        assertThat(disk.list(LAYOUT.head())).isEqualTo(token);
        assertThat(recovery().repair().notes()).anyMatch(note -> note.contains("traces and accounting"));
        assertThat(sound().ledger().refresh().hosts()).extracting(Host::contact).doesNotContain(Host.Contact.UP);
    }

    @Test
    void aSwitchThatTheReleaseLeftUnfinishedIsFinishedFirst() throws IOException {
        Contents expected = undisturbed();
        List<String> parts = List.of("entries", "checkpoints", "history", "payloads", "format");
        for (int moves = 0; moves <= 2 * parts.size(); moves++) {
            load("whole");
            Path aside = LAYOUT.aside().resolve("0123456789abcdef");
            for (Path directory : List.of(LAYOUT.aside(), aside, aside.resolve("head"))) {
                disk.makeDirectory(directory, 0);
            }
            disk.copy(SAMPLES.resolve("trimmed"), aside.resolve("new"));
            disk.rename(
                    LAYOUT.head().resolve(disk.list(LAYOUT.head()).getFirst()),
                    LAYOUT.head().resolve("switching.0123456789abcdef"));
            for (int move = 0; move < moves; move++) {
                String part = parts.get(move / 2);
                disk.rename(
                        (move % 2 == 0 ? ROOT : aside.resolve("new")).resolve(part),
                        (move % 2 == 0 ? aside : ROOT).resolve(part));
            }

            migrate(disk);

            assertThat(contents()).as("%d moves", moves).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "format 1", "format 2"})
    void anOldBackupRestoresOver(String present) throws IOException {
        load("trimmed");
        switch (present) {
            case "nothing" -> disk.rename(ROOT, Path.of("/gone"));
            case "format 2" -> migrate(disk);
            default -> {}
        }

        try (Backup backup = Backup.open(SAMPLES.resolve("backup.zip"))) {
            recovery().restore(backup, recovery().planRestore(backup, 1));
        }

        Spool spool = sound();
        assertThat(spool.ledger().refresh().jobs())
                .isNotEmpty()
                .allSatisfy(
                        job -> assertThat(spool.payloads().read(job.payload())).isPresent());
    }

    private record Contents(List<Job> jobs, List<Job> finished, long entries) {}

    private Contents contents() {
        Spool spool = sound();
        State state = spool.ledger().refresh();
        var finished = new ArrayList<Job>();
        spool.ledger().finished().forEach(finished::add);
        return new Contents(
                List.copyOf(state.jobs()), finished, state.position().number());
    }

    private Contents undisturbed() throws IOException {
        load("trimmed");
        migrate(disk);
        return contents();
    }

    private Spool sound() {
        Spool spool = Spool.open(place(disk)).orElseThrow();
        assertThat(spool.verify().problems()).isEmpty();
        return spool;
    }

    /** Writes an entry and renames the token, as the release does, and says whether that worked. */
    private boolean commitAsTheRelease(Token seen) {
        Position next = seen.link().position().next();
        var token = new Token(seen.spoolId(), new Link(next, "00000000000000aa"));
        byte[] body =
                """
                {"position":{"epoch":%d,"number":%d},"id":"00000000000000aa","parent":"%s","time":"2030-01-01T00:00:00Z",\
                "writer":"n1","events":[{"type":"StrikesChanged","host":"n1","strikes":2}]}\
                """.formatted(next.epoch(), next.number(), seen.link().id()).getBytes(UTF_8);
        String sealed = "{\"spool\":\"%s\",\"crc32c\":\"%s\",\"body\":%s}\n"
                .formatted(seen.spoolId(), Checksum.of(body, 0, body.length), new String(body, UTF_8));
        try {
            disk.create(
                    LAYOUT.entries().resolve(next.number() + ".00000000000000aa.json"),
                    sealed.getBytes(UTF_8),
                    0,
                    true);
        } catch (IOException midSwitchOrThereAlready) {
            // The rename decides.
        }
        return store().tryRename(
                        LAYOUT.head().resolve(seen.name()), LAYOUT.head().resolve(token.name()));
    }

    private void killAt(int step, boolean powerFails) {
        try {
            migrate(at(step, operation -> !READS.contains(operation), _ -> {
                throw new Killed();
            }));
        } catch (Killed killed) {
            if (powerFails) {
                disk.losePower(random);
            }
        }
    }

    private int steps() throws IOException {
        return count(operation -> !READS.contains(operation));
    }

    private int calls() throws IOException {
        return count(_ -> true);
    }

    private int count(Predicate<String> counted) throws IOException {
        load("trimmed");
        var count = new AtomicInteger();
        migrate(meddled(disk, (operation, _, call) -> {
            count.addAndGet(counted.test(operation) ? 1 : 0);
            return call.proceed();
        }));
        return count.get();
    }

    private interface Mishap {
        Object befall(MeddledDisk.Call call) throws IOException;
    }

    private Disk at(int step, Predicate<String> counted, Mishap mishap) {
        var count = new AtomicInteger();
        return meddled(
                disk,
                (operation, _, call) -> counted.test(operation) && count.getAndIncrement() == step
                        ? mishap.befall(call)
                        : call.proceed());
    }

    private static Disk meddled(Disk inner, MeddledDisk.Meddler meddler) {
        return (Disk) Proxy.newProxyInstance(
                Disk.class.getClassLoader(),
                new Class<?>[] {Disk.class},
                (_, method, arguments) -> meddler.intercept(method.getName(), (Path) arguments[0], () -> {
                    try {
                        return method.invoke(inner, arguments);
                    } catch (InvocationTargetException failure) {
                        throw (IOException) failure.getCause();
                    } catch (IllegalAccessException impossible) {
                        throw new LinkageError("Disk is public", impossible);
                    }
                }));
    }

    private static void land(MeddledDisk.Call late) {
        try {
            late.proceed();
        } catch (IOException tooLate) {
            // Its sender has long since been told that it failed.
        }
    }

    private void load(String sample) throws IOException {
        disk = new MemoryDisk(SAMPLES.resolve(sample), ROOT);
    }

    private void migrate(Disk through) {
        new Migration(place(through)).run(Samples.ANN);
    }

    private Recovery recovery() {
        return new Recovery(place(disk), "ann", new Event.Founded(Samples.ANN, false, Learning.NONE));
    }

    private Store store() {
        return new Store(disk, random);
    }

    private SpoolPlace place(Disk through) {
        return new SpoolPlace(ROOT, "alpha", through, new Samples.Impatient(), random);
    }
}
