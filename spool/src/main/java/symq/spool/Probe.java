package symq.spool;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.spool.store.Context;
import symq.spool.store.Layout;
import symq.spool.store.Store;
import symq.spool.store.Ticker;

/** Tries out, in a scratch directory of the spool, what the protocol needs of its filesystem. For the spool's owner. */
public final class Probe implements AutoCloseable {
    private static final int RACERS = 4;
    private static final int SAMPLES = 9;

    private final Store store;
    private final Ticker ticker;
    private final Path scratch;

    Probe(Context context) {
        store = context.store();
        ticker = context.ticker();
        scratch = context.layout().root().resolve("." + store.uniqueId());
        store.makeDirectory(scratch, Layout.PRIVATE_DIRECTORY);
    }

    /** In how many of so many races for one name there was not exactly one winner. */
    public int racesWithoutOneWinner(int races) {
        int wrong = 0;
        try (ExecutorService racers = Executors.newFixedThreadPool(RACERS)) {
            for (int race = 0; race < races; race++) {
                Path token = create("token" + race);
                IntStream.range(0, RACERS)
                        .mapToObj(racer -> CompletableFuture.supplyAsync(
                                () -> store.tryRename(token, token.resolveSibling(token.getFileName() + "." + racer)),
                                racers))
                        .toList()
                        .forEach(CompletableFuture::join);
                List<String> winners = store.names(scratch);
                wrong += winners.size() == 1
                                && !scratch.resolve(winners.getFirst()).equals(token)
                        ? 0
                        : 1;
                clear();
            }
        }
        return wrong;
    }

    /** Of so many files, each made just after a failed lookup and a listing, how many could not be found at once. */
    public int invisibleFiles(int files) {
        int invisible = 0;
        for (int file = 0; file < files; file++) {
            String name = "file" + file;
            boolean early = store.read(scratch.resolve(name)).isPresent()
                    || store.names(scratch).contains(name);
            Path made = create(name);
            invisible += !early
                            && store.names(scratch).contains(name)
                            && store.read(made).isPresent()
                    ? 0
                    : 1;
        }
        clear();
        return invisible;
    }

    /** Whether a directory with a file in it refuses to be replaced, on which making a spool rests. */
    public boolean keepsFullDirectories() {
        Path one = scratch.resolve("one");
        Path other = scratch.resolve("other");
        Stream.of(one, other).forEach(directory -> store.makeDirectory(directory, Layout.PRIVATE_DIRECTORY));
        Path kept = create("other/kept");
        boolean refused = !store.tryRename(one, other) && store.read(kept).isPresent();
        store.discard(kept);
        clear();
        return refused;
    }

    /** The median time to make a small file durable. A commit takes about twice that. */
    public Duration durableWrite() {
        var times = new ArrayList<Duration>();
        for (int sample = 0; sample < SAMPLES; sample++) {
            Duration began = ticker.elapsed();
            store.createDurably(scratch.resolve("sample" + sample), new byte[1024], Layout.PRIVATE_FILE);
            times.add(ticker.elapsed().minus(began));
        }
        clear();
        Collections.sort(times);
        return times.get(SAMPLES / 2);
    }

    @Override
    public void close() {
        clear();
        store.discard(scratch);
    }

    private Path create(String name) {
        Path file = scratch.resolve(name);
        store.publish(file, new byte[0], Layout.PRIVATE_FILE, false);
        return file;
    }

    private void clear() {
        store.allNames(scratch).forEach(name -> store.discard(scratch.resolve(name)));
    }
}
