package symq.spool.ledger;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import symq.spool.store.Context;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;

/**
 * Puts one entry on the chain: write it, force it, rename the token, force that.
 *
 * <p>A rename that reports failure may have happened, or may yet. An entry has lost only when the chain holds another
 * with its number; until then the same rename is tried again, and its file stays. Not thread-safe.
 */
final class Committer {
    private static final int RENAMES = 12;

    private final Context context;
    private final Chain chain;
    private final Replica replica;
    private Chain.@Nullable Stored unsettled;

    Committer(Context context, Chain chain, Replica replica) {
        this.context = context;
        this.chain = chain;
        this.replica = replica;
    }

    /**
     * Whether the entry is durably in the chain. If not, it never will be, and the replica has the one that won.
     *
     * @throws OutcomeUnknownException if neither could be established; any other exception means that it is not
     */
    boolean commit(Entry entry) {
        Chain.Stored stored = chain.write(entry);
        unsettled = stored;
        try {
            return settle(stored);
        } catch (SpoolException failure) {
            throw new OutcomeUnknownException(String.valueOf(failure.getMessage()));
        }
    }

    /** Finishes a commit whose outcome was unknown, so that a stuck token does not gather entries. */
    void settleEarlier() {
        if (unsettled != null) {
            var _ = settle(unsettled);
        }
    }

    private boolean settle(Chain.Stored stored) {
        Entry entry = stored.entry();
        for (int tries = 0; replica.link().number() < entry.link().number(); tries++) {
            if (tries == RENAMES) {
                throw new SpoolException("cannot rename the token in "
                        + context.layout().head() + "; check that it is writable and that its file server answers");
            }
            context.ticker().pause(Duration.ofMillis(2L * tries * tries));
            if (chain.tryAdvance(entry)) {
                chain.forceHead();
                replica.append(stored);
            } else {
                replica.advanceTo(chain.head());
            }
        }
        boolean won = replica.idAt(entry.link().number()).equals(entry.id());
        unsettled = null;
        if (!won) {
            chain.discardLoser(entry.link());
        }
        return won;
    }
}
