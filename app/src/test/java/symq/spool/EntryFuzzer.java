package symq.spool;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import symq.model.orders.Orders;
import symq.model.state.Replay;
import symq.model.state.Snapshot;
import symq.model.state.State;
import symq.spool.json.Format;
import symq.spool.ledger.Chain;
import symq.spool.ledger.Checkpoints;
import symq.spool.ledger.Entry;
import symq.spool.ledger.History;
import symq.spool.ledger.Replica;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Layout;
import symq.spool.store.NewerFileException;
import symq.spool.store.Store;
import symq.spool.store.Ticker;

/**
 * For {@code bench/fuzz}: a ledger entry with a sound checksum, through a replica to a checkpoint and the hosts' orders.
 * An input that opens with a brace is an entry's JSON, and any other is an {@linkplain JsonEdits edited sample}.
 */
public final class EntryFuzzer {
    private static final List<Entry> ENTRIES = new ArrayList<>();

    /** The state before each entry. */
    private static final List<State> STATES = new ArrayList<>();

    private static final JsonEdits EDITS = samples();
    private static final Context CONTEXT = context();

    private EntryFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        ByteBuffer input = ByteBuffer.wrap(bytes);
        byte[] sealed = SampleCluster.ENVELOPE.wrap(
                bytes.length > 0 && bytes[0] == '{'
                        ? bytes
                        : EDITS.edited(JsonEdits.next(input) % ENTRIES.size(), input));
        var replica = new Replica(CONTEXT, new Chain(CONTEXT), new History(CONTEXT), new Checkpoints(CONTEXT), null);
        try {
            Entry entry = SampleCluster.ENVELOPE.open(sealed, Entry.class, Path.of("entry"));
            int place = Math.clamp(entry.position().number() - 1, 0, ENTRIES.size() - 1);
            replica.resumeAt(new Checkpoints.Checkpoint(
                    entry.parentLink(), STATES.get(place).snapshot()));
            replica.append(new Chain.Stored(entry, sealed));
            // What is wrong may show only in a later entry.
            for (Entry later : ENTRIES.subList(place + 1, Math.min(place + 4, ENTRIES.size()))) {
                check(replica.state());
                replica.append(new Chain.Stored(later, sealed));
            }
        } catch (DamagedFileException | NewerFileException refused) {
            // It names the file and the remedy.
        }
    }

    /** Writes the samples into a directory, as JSON and as the first bytes of edits. */
    public static void main(String[] arguments) throws IOException {
        for (int sample = 0; sample < ENTRIES.size(); sample++) {
            Files.write(Path.of(arguments[0], sample + ".json"), Format.CURRENT.write(ENTRIES.get(sample)));
            Files.write(Path.of(arguments[0], sample + ".edits"), new byte[] {(byte) sample, 1, 0, 9, 4, 1});
        }
    }

    private static void check(State state) {
        state.hosts().forEach(host -> Orders.of(state, host));
        var _ = new State(Format.CURRENT.read(Format.CURRENT.write(state.snapshot()), Snapshot.class));
    }

    private static JsonEdits samples() {
        var cluster = new SampleCluster();
        SampleLetters.ALL.forEach(letter -> cluster.serve(SampleCluster.OPERATOR, letter));
        IntStream.range(0, 6).forEach(round -> cluster.pass(Duration.ofMinutes(5), round % 2));
        State state = State.EMPTY;
        for (Entry entry : cluster.entries) {
            ENTRIES.add(entry);
            STATES.add(state);
            state = Replay.replay(state.entering(entry.position(), entry.time()), entry.events());
        }
        return new JsonEdits(ENTRIES);
    }

    /** Its segments are too long to fill, so nothing reaches for the disk. */
    private static Context context() {
        return new Context(
                "0123456789abcdef",
                1,
                new Layout(Path.of("spool")),
                new Store(null, new Random(1)),
                SampleCluster.ENVELOPE,
                Ticker.SYSTEM,
                Integer.MAX_VALUE);
    }
}
