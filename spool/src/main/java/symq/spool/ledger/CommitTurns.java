package symq.spool.ledger;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import symq.spool.store.Context;
import symq.spool.store.Layout;
import symq.spool.store.Store;
import symq.spool.store.Ticker;

/**
 * Has committers take turns once they collide. Without it, one that commits without a break wins every race, since the
 * others must first read what it wrote.
 *
 * <p>A committer that keeps losing leaves a card beside the token, and whoever sees cards queues behind them. This is only
 * advice: the rename still decides, and a card whose owner dawdles is thrown away. Not thread-safe.
 */
final class CommitTurns {
    private static final String CARD = ".turn.";
    private static final int LOSSES_BORNE = 2;

    /** Looking costs a listing, which a committer that has met nobody is mostly spared. */
    private static final int COMMITS_PER_LOOK = 4;

    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final Duration QUICKEST_POLL = Duration.ofMillis(2);

    private final Context context;
    private final Store store;
    private int commitsUntilLook = COMMITS_PER_LOOK;
    private @Nullable String card;

    CommitTurns(Context context) {
        this.context = context;
        this.store = context.store();
    }

    /** Returns when no earlier card is left, and says whether any was. {@code head} is the last entry known here, which orders the cards. */
    boolean awaitTurn(int losses, long head) {
        if (losses >= LOSSES_BORNE) {
            leaveCard(head);
        } else if (card == null && --commitsUntilLook > 0) {
            return false;
        }
        commitsUntilLook = COMMITS_PER_LOOK;
        List<String> ahead = cards();
        ahead.removeIf(other -> card != null && other.compareTo(card) >= 0);
        if (ahead.isEmpty()) {
            return false;
        }
        commitsUntilLook = 0;
        leaveCard(Math.max(head, Context.leadingNumber(ahead.getLast().substring(CARD.length())) + 1));
        outwait(ahead);
        return true;
    }

    /** Lets the next one go. */
    void endTurn() {
        if (card != null) {
            store.discard(file(card));
            card = null;
        }
    }

    /** The list only shrinks, so the wait is bounded whatever the directory shows. */
    private void outwait(List<String> ahead) {
        Ticker ticker = context.ticker();
        Duration since = ticker.elapsed();
        while (!ahead.isEmpty()) {
            Duration waited = ticker.elapsed().minus(since);
            if (waited.compareTo(PATIENCE) >= 0) {
                ahead.forEach(stale -> store.discard(file(stale)));
                return;
            }
            ticker.pause(QUICKEST_POLL.plus(waited.dividedBy(8)));
            if (ahead.retainAll(cards())) {
                since = ticker.elapsed();
            }
        }
    }

    private void leaveCard(long place) {
        if (card == null) {
            card = CARD + String.format(Locale.ROOT, "%018d.", place) + store.uniqueId();
            try {
                store.disk().create(file(card), new byte[0], Layout.PUBLIC_FILE, false);
            } catch (IOException failure) {
                // It races without one, and meets the same trouble when it writes its entry.
            }
        }
    }

    private List<String> cards() {
        List<String> names = store.allNames(context.layout().head());
        names.removeIf(name -> !name.startsWith(CARD));
        return names;
    }

    private Path file(String name) {
        return context.layout().head().resolve(name);
    }
}
