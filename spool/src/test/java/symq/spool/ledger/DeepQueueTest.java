package symq.spool.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.JobId;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.job.Demand;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.outcome.Cause;
import symq.model.outcome.Outcome;
import symq.model.request.Ticket;
import symq.model.resource.Resources;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.spool.MeddledDisk;
import symq.spool.Samples;
import symq.spool.Spool;
import symq.spool.Sweeper;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Envelope;
import symq.spool.store.Gzip;
import symq.spool.store.Ticker;

/** What must not grow with the queue, counted in files and operations. */
class DeepQueueTest {
    @TempDir
    Path root;

    private final Ticker clock = new Samples.Impatient();

    @Test
    void payloadsAreSpreadOverDirectoriesThatAreSweptInTurnAndThenGo() throws IOException {
        Spool writer = Samples.create(root, 1000);
        int directories = 2 * Sweeper.CLOSED_PER_SWEEP + 1;
        long horizon = (long) directories * Payloads.ENTRIES_PER_DIRECTORY;
        PayloadRef needed = store(writer, 1);
        for (long seen = 0; seen < horizon; seen += Payloads.ENTRIES_PER_DIRECTORY) {
            store(writer, seen);
        }
        PayloadRef latest = store(writer, horizon);
        Samples.commit(
                writer,
                new Event.Submitted(JobId.of(1), Samples.ANN, Samples.SPEC, needed, false),
                new Event.HorizonAdvanced(horizon));
        Files.createFile(root.resolve("payloads/1k/.left"));
        Path draft = Files.createFile(root.resolve("payloads/" + directories + "k/.draft"));
        var listed = new ArrayList<Path>();
        Spool spool = Samples.open(root, MeddledDisk.over(root, (operation, path, call) -> {
            if (operation.equals("list") && root.resolve("payloads").equals(path.getParent())) {
                listed.add(path);
            }
            return call.proceed();
        }));
        Sweeper sweeper = spool.newSweeper();

        sweeper.sweep(spool.ledger().refresh());

        assertThat(listed).hasSize(Sweeper.CLOSED_PER_SWEEP + 1);
        assertThat(draft).exists();

        sweeper.sweep(spool.ledger().refresh());
        sweeper.sweep(spool.ledger().refresh());

        assertThat(spool.payloads().directories()).containsExactly(0L, (long) directories);
        assertThat(Samples.files(root.resolve("payloads")))
                .containsExactly(spool.payloads().file(needed), spool.payloads().file(latest));
    }

    @Test
    void aReaderThatIsALittleBehindADeepQueueReplaysUnlessASegmentIsDamaged() throws IOException {
        Spool writer = Samples.create(root, 4);
        Samples.commit(
                writer,
                IntStream.rangeClosed(1, 100)
                        .mapToObj(number -> submitted(number, Samples.SPEC))
                        .toArray(Event[]::new));
        var checkpointsRead = new ArrayList<Path>();
        Spool reader = Samples.open(root, MeddledDisk.over(root, (operation, path, call) -> {
            if (operation.equals("read") && path.startsWith(root.resolve("checkpoints"))) {
                checkpointsRead.add(path);
            }
            return call.proceed();
        }));
        reader.ledger().refresh();

        State ahead = advance(writer, 10);
        assertThat(reader.ledger().refresh().snapshot()).isEqualTo(ahead.snapshot());
        assertThat(checkpointsRead).isEmpty();

        ahead = advance(writer, 8);
        Samples.flipByte(root.resolve("history/0k/3.entries.gz"));
        assertThat(reader.ledger().refresh().snapshot()).isEqualTo(ahead.snapshot());
        assertThat(checkpointsRead).hasSize(1);

        ahead = advance(writer, 40);
        assertThat(reader.ledger().refresh().snapshot()).isEqualTo(ahead.snapshot());
        assertThat(checkpointsRead).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aCheckpointGivesBackEveryJobAsTheQueueChanges(long seed) {
        var random = new Random(seed);
        var envelope = new Envelope("0123456789abcdef");
        var codec = new CheckpointCodec(envelope);
        State state = State.EMPTY;
        for (int round = 0; round < 4; round++) {
            for (int step = 0; step < 400; step++) {
                state = state.entering(state.position().next(), clock.now());
                state = Replay.replay(state, change(state, random));
            }
            var checkpoint = new Checkpoints.Checkpoint(new Link(state.position(), "id"), state.snapshot());

            byte[] bytes = codec.encode(checkpoint);

            assertThat(bytes).isEqualTo(new CheckpointCodec(envelope).encode(checkpoint));
            assertThat(codec.decode(bytes, root)).isEqualTo(checkpoint);
            assertThat(runsOf(new State(checkpoint.state()))).isEqualTo(runsOf(state));
        }
    }

    @Test
    void aCheckpointSharesWhatJobsHaveInCommonAndIsRefusedWithoutItsLastLine() {
        var codec = new CheckpointCodec(new Envelope("0123456789abcdef"));
        State state = Replay.replay(
                State.EMPTY,
                IntStream.rangeClosed(1, CheckpointCodec.NUMBERS_PER_LINE)
                        .mapToObj(number -> submitted(number, spec("job" + number, 0, "/d" + number)))
                        .toList());
        byte[] bytes = codec.encode(new Checkpoints.Checkpoint(Link.ORIGIN, state.snapshot()));

        List<Job> jobs = codec.decode(bytes, root).state().jobs();

        assertThat(jobs.get(200).spec().resources())
                .isSameAs(jobs.getFirst().spec().resources());
        List<byte[]> lines = Gzip.lines(bytes, root);
        assertThat(lines).hasSize(3);
        assertThatThrownBy(() -> codec.decode(Gzip.compress(lines.subList(0, 2)), root))
                .isInstanceOf(DamagedFileException.class);
    }

    private static Event change(State state, Random random) {
        JobId some = JobId.of(random.nextLong(state.nextJobNumber()));
        JobSpec spec = spec("job" + random.nextInt(3), random.nextInt(2), "/d" + random.nextInt(3));
        if (state.job(some).isEmpty() || random.nextInt(4) > 0) {
            return submitted(state.nextJobNumber(), spec);
        }
        return switch (random.nextInt(3)) {
            case 0 -> new Event.HoldsChanged(some, random.nextBoolean() ? List.of() : List.of(Hold.USER), "ann");
            case 1 -> new Event.Finished(some, Outcome.notRun(new Cause.Reported("deleted")));
            default -> new Event.Altered(some, spec, null, "ann");
        };
    }

    private static List<List<Job>> runsOf(State state) {
        var runs = new ArrayList<List<Job>>();
        state.lineOf(Samples.ANN.uid()).forEach(run -> runs.add(List.copyOf(run)));
        return runs;
    }

    private static JobSpec spec(String name, int priority, String directory) {
        return JobSpec.of(
                name,
                new Demand(List.of("workq"), Resources.DEFAULT, null, priority, null, true, false),
                new Output("/" + name + ".o", "/e", Output.Join.NONE, 077),
                new JobSpec.Origin("alpha", directory));
    }

    private static Event submitted(long number, JobSpec spec) {
        return new Event.Submitted(JobId.of(number), Samples.ANN, spec, new PayloadRef(number, "ab", "cd"), false);
    }

    private static PayloadRef store(Spool spool, long seen) {
        return spool.payloads()
                .storeOwn(new Ticket(Samples.ANN, "ab", new Position(1, seen)), Samples.PAYLOAD)
                .await();
    }

    private static State advance(Spool spool, int entries) {
        IntStream.range(0, entries).forEach(_ -> Samples.commit(spool, new Event.HorizonAdvanced(0)));
        spool.ledger().pack();
        return spool.ledger().known();
    }
}
