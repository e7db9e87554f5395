package symq.spool.ledger;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Layout;
import symq.spool.store.SpoolGoneException;
import symq.spool.store.Store;

/** The token and the entries that are not yet packed. */
public final class Chain {
    /** An entry and the exact bytes of its file, which is what gets packed. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    public record Stored(Entry entry, byte[] bytes) {}

    private record Seen(Token token, Path file) {}

    private final Context context;
    private final Store store;
    private volatile @Nullable Seen lastSeen;

    public Chain(Context context) {
        this.context = context;
        this.store = context.store();
    }

    /** The last entry, as far as this host can see. */
    public Link head() {
        Seen last = lastSeen;
        // Every command and every step comes here, and mostly nothing has changed.
        if (last != null && store.disk().surelyHas(last.file())) {
            return last.token().link();
        }
        Token token = Token.find(store, context.layout(), context.ticker(), last == null ? null : last.token());
        if (!token.spoolId().equals(context.spoolId())) {
            throw new SpoolGoneException(context.layout().root() + " now holds another spool");
        }
        requireKnownEpoch(token.link());
        lastSeen = seen(token.link());
        return token.link();
    }

    public void requireKnownEpoch(Link head) {
        if (head.position().epoch() > context.epoch()) {
            throw new SpoolGoneException(
                    context.layout().root()
                            + " has just been restored or repaired; list its jobs, finished ones too, to see what it holds now");
        }
    }

    /** The compare-and-swap. False means unknown: it may have happened, and may yet. */
    boolean tryAdvance(Entry entry) {
        Seen next = seen(entry.link());
        boolean renamed = store.tryRename(seen(entry.parentLink()).file(), next.file());
        if (renamed) {
            lastSeen = next;
        }
        return renamed;
    }

    void forceHead() {
        store.force(context.layout().head());
    }

    Stored write(Entry entry) {
        byte[] bytes = context.envelope().seal(entry);
        store.createDurably(file(entry.link()), bytes, Layout.PUBLIC_FILE);
        return new Stored(entry, bytes);
    }

    /** Empty if it has been packed, or is not visible yet. */
    Optional<Stored> read(Link link) {
        Path file = file(link);
        Optional<Stored> stored =
                store.read(file).map(bytes -> new Stored(context.envelope().open(bytes, Entry.class, file), bytes));
        if (stored.isPresent() && !stored.get().entry().link().equals(link)) {
            throw new DamagedFileException(file + " is damaged: it holds another entry");
        }
        return stored;
    }

    void discardLoser(Link link) {
        store.discard(file(link));
    }

    /**
     * For work that writes or deletes the ledger's files by what this epoch holds. A recovery exchanges their
     * directories, and a process may sleep through that at any point, so the work stays in the ones that it began in.
     */
    void inThisEpoch(Runnable work) {
        Layout layout = context.layout();
        try {
            context.store()
                    .disk()
                    .holding(
                            List.of(layout.entries(), layout.checkpoints(), layout.history(), layout.payloads()),
                            () -> {
                                var _ = head();
                                work.run();
                            });
        } catch (IOException failure) {
            throw Store.failed("tidy", layout.root(), failure);
        }
    }

    /** Deletes entries that a durable segment holds, and with them those that lost to them. */
    void discardThrough(long number) {
        for (String name : store.names(context.layout().entries())) {
            if (Context.leadingNumber(name) <= number) {
                store.discard(context.layout().entries().resolve(name));
            }
        }
    }

    public Path file(Link link) {
        return context.layout().entries().resolve(link.number() + "." + link.id() + ".json");
    }

    private Seen seen(Link link) {
        var token = new Token(context.spoolId(), link);
        return new Seen(token, context.layout().head().resolve(token.name()));
    }
}
