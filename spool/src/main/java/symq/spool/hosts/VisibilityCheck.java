package symq.spool.hosts;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import symq.spool.store.Context;
import symq.spool.store.Layout;
import symq.spool.store.Store;
import symq.spool.store.Ticker;

/**
 * Tries out whether hosts see each other's changes to a directory, which no host can tell alone. The caller leaves a
 * file among a host's orders, and that host's daemon moves it up a directory. Each side goes by listings, as the ledger
 * does.
 *
 * <p>A host's own change to a directory empties its cache of it. So the answers come to another directory than the calls,
 * whose listing can be cached before any call is made.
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
            }
            // Fills any cache anew, so that it does not run out meanwhile.
            leaveCall(layout.orders(), id);
            var _ = store.allNames(layout.orders());
            hosts.forEach(host -> leaveCall(directory(host), id));
            var awaited = new TreeSet<>(hosts);
            Duration deadline = ticker.elapsed().plus(patience);
            while (!awaited.isEmpty() && ticker.elapsed().compareTo(deadline) < 0) {
                ticker.pause(POLL);
                Set<String> listed = Set.copyOf(store.allNames(layout.orders()));
                awaited.removeIf(host -> listed.contains(answerName(host, id)));
            }
            hosts.forEach(host -> outcomes.put(host, awaited.contains(host) ? lastLook(host, id) : Outcome.ANSWERED));
            return outcomes;
        } finally {
            store.discard(layout.orders().resolve(CALL + id));
            for (String host : hosts) {
                store.discard(directory(host).resolve(CALL + id));
                store.discard(layout.orders().resolve(answerName(host, id)));
            }
        }
    }

    public void answer(String host) {
        Path directory = directory(host);
        for (String name : store.allNames(directory)) {
            if (name.startsWith(CALL)) {
                var _ = store.tryRename(
                        directory.resolve(name),
                        layout.orders().resolve(answerName(host, name.substring(CALL.length()))));
            }
        }
    }

    /** The first time that the answer is looked up by name, so no cache can say that it is absent. */
    private Outcome lastLook(String host, String id) {
        String name = answerName(host, id);
        boolean exists = store.read(layout.orders().resolve(name)).isPresent();
        if (store.allNames(layout.orders()).contains(name)) {
            return Outcome.ANSWERED;
        }
        return exists ? Outcome.ANSWER_NOT_LISTED : Outcome.UNANSWERED;
    }

    private void leaveCall(Path directory, String id) {
        store.publish(directory.resolve(CALL + id), new byte[0], Layout.PUBLIC_FILE, false);
    }

    private static String answerName(String host, String id) {
        return ANSWER + id + "." + host;
    }

    private Path directory(String host) {
        return layout.orders().resolve(host);
    }
}
