package symq.spool.ledger;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.state.Draft;
import symq.spool.disk.Underway;
import symq.spool.store.Context;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;

/**
 * Puts one entry on the chain. Not thread-safe.
 *
 * <p>On a local disk that waits for one flush: the token is renamed to propose the entry, everything is forced at once, and
 * a second rename, which {@link Proposals} repeats if it is lost, confirms it. On a network filesystem each rename is a flush
 * itself, so there the entry is forced first, and one rename names it.
 *
 * <p>A rename that reports failure may have happened, or may yet. An entry has lost only when the chain holds another
 * with its number; until then the same rename is tried again, and its file stays.
 */
final class Committer {
    private static final int RENAMES = 12;

    /** @param durable the entry and the payloads that it names */
    private record Written(Chain.Stored stored, Draft draft, Underway durable) {}

    private final Context context;
    private final Chain chain;
    private final Replica replica;
    private final Proposals proposals;
    private @Nullable Written unsettled;

    Committer(Context context, Chain chain, Replica replica, Proposals proposals) {
        this.context = context;
        this.chain = chain;
        this.replica = replica;
        this.proposals = proposals;
    }

    /** Whether entries are to be {@link Entry#proposed}. */
    boolean proposes() {
        return context.store().disk().isLocal();
    }

    /**
     * Whether the entry is durably in the chain. If not, it never will be, and the replica has the one that won.
     *
     * @param draft its events, on the replica's state
     * @param payloads makes durable those that it names. On a local disk they must be there to read already
     * @throws OutcomeUnknownException if neither could be established; any other exception means that it is not
     */
    boolean commit(Entry entry, Draft draft, Underway payloads) {
        var stored = new Chain.Stored(entry, context.envelope().seal(entry));
        var written = new Written(stored, draft, Underway.all(List.of(chain.beginWriting(stored), payloads)));
        if (!entry.proposed()) {
            awaitOrDiscard(written);
        }
        unsettled = written;
        try {
            return settle(written);
        } catch (RuntimeException failure) {
            throw new OutcomeUnknownException(String.valueOf(failure.getMessage()));
        }
    }

    /** Finishes a commit whose outcome was unknown, so that a stuck token does not gather entries. */
    void settleEarlier() {
        if (unsettled != null) {
            var _ = settle(unsettled);
        }
    }

    /** Takes in the entries of others, and waits for one that is under way. */
    void catchUp() {
        replica.advanceTo(proposals.outwait());
    }

    private void awaitOrDiscard(Written written) {
        try {
            written.durable().await();
        } catch (SpoolException failure) {
            chain.discardLoser(written.stored().entry().link());
            throw failure;
        }
    }

    private boolean settle(Written written) {
        Entry entry = written.stored().entry();
        for (int tries = 0; replica.link().number() < entry.link().number(); tries++) {
            if (tries == RENAMES) {
                throw new SpoolException("cannot rename the token in "
                        + context.layout().head() + "; check that it is writable and that its file server answers");
            }
            context.ticker().pause(Duration.ofMillis(2L * tries * tries));
            if (entry.proposed() ? proposeAndConfirm(entry, written.durable()) : advance(entry)) {
                replica.append(written.stored(), written.draft());
            } else {
                catchUp();
            }
        }
        boolean won = replica.idAt(entry.link().number()).equals(entry.id());
        unsettled = null;
        if (!won) {
            chain.discardLoser(entry.link());
        }
        return won;
    }

    private boolean proposeAndConfirm(Entry entry, Underway durable) {
        if (!chain.tryPropose(entry)) {
            return false;
        }
        // From here on anyone can settle it, and one whose force has failed must not be proposed again.
        unsettled = null;
        Underway.all(List.of(chain::forceHead, durable)).await();
        return chain.tryConfirm(entry);
    }

    private boolean advance(Entry entry) {
        if (!chain.tryAdvance(entry)) {
            return false;
        }
        chain.forceHead();
        return true;
    }
}
