package symq.spool.hosts;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import symq.spool.store.Context;
import symq.spool.store.Layout;
import symq.spool.store.Store;
import symq.spool.store.Ticker;

/**
 * Tries out whether hosts see each other's changes to a directory, which no host can tell alone. The caller leaves a
 * file among a host's orders, and that host's daemon renames it. Each side goes by listings, as the ledger does.
 */
public final class VisibilityCheck {
    private static final String CALL = ".call.";
    private static final String ANSWER = ".answer.";
    private static final Duration POLL = Duration.ofMillis(100);

    public enum Outcome {
        ANSWERED,
        /** The answer can be opened here and is not listed, which proves that this host's listings are stale. */
        ANSWER_NOT_LISTED,
        UNANSWERED
    }

    private final Layout layout;
    private final Store store;
    private final Ticker ticker;

    public VisibilityCheck(Context context) {
        layout = context.layout();
        store = context.store();
        ticker = context.ticker();
    }

    /** For the spool's owner. Returns as soon as all have answered. */
    public SortedMap<String, Outcome> call(Collection<String> hosts, Duration patience) {
        String id = store.uniqueId();
        var outcomes = new TreeMap<String, Outcome>();
        try {
            for (String host : hosts) {
                store.makeDirectory(directory(host), Layout.PUBLIC_DIRECTORY);
                store.publish(directory(host).resolve(CALL + id), new byte[0], Layout.PUBLIC_FILE, false);
                // Fills any cache before the answer can come.
                var _ = store.allNames(directory(host));
            }
            var awaited = new TreeSet<>(hosts);
            Duration deadline = ticker.elapsed().plus(patience);
            while (!awaited.isEmpty() && ticker.elapsed().compareTo(deadline) < 0) {
                ticker.pause(POLL);
                awaited.removeIf(host -> listsAnswer(host, id));
            }
            hosts.forEach(host -> outcomes.put(host, awaited.contains(host) ? lastLook(host, id) : Outcome.ANSWERED));
            return outcomes;
        } finally {
            for (String host : hosts) {
                store.discard(directory(host).resolve(CALL + id));
                store.discard(directory(host).resolve(ANSWER + id));
            }
        }
    }

    public void answer(String host) {
        Path directory = directory(host);
        for (String name : store.allNames(directory)) {
            if (name.startsWith(CALL)) {
                var _ = store.tryRename(
                        directory.resolve(name), directory.resolve(ANSWER + name.substring(CALL.length())));
            }
        }
    }

    /** The first time that the answer is looked up by name, so no cache can say that it is absent. */
    private Outcome lastLook(String host, String id) {
        boolean exists = store.read(directory(host).resolve(ANSWER + id)).isPresent();
        return listsAnswer(host, id) ? Outcome.ANSWERED : exists ? Outcome.ANSWER_NOT_LISTED : Outcome.UNANSWERED;
    }

    private boolean listsAnswer(String host, String id) {
        return store.allNames(directory(host)).contains(ANSWER + id);
    }

    private Path directory(String host) {
        return layout.orders().resolve(host);
    }
}
