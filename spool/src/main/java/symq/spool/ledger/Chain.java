package symq.spool.ledger;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import symq.spool.disk.Underway;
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

    private static final Duration A_MOMENT = Duration.ofMillis(250);

    private record Seen(Token token, Path file, Duration at) {}

    private final Context context;
    private final Store store;
    private final AtomicReference<@Nullable Seen> lastSeen = new AtomicReference<>();

    public Chain(Context context) {
        this.context = context;
        this.store = context.store();
    }

    /** The last entry, as far as this host can see. */
    public Link head() {
        return token().link();
    }

    Token lastSeenToken() {
        Seen last = lastSeen.get();
        return last != null && context.ticker().elapsed().minus(last.at()).compareTo(A_MOMENT) < 0
                ? last.token()
                : token();
    }

    Token token() {
        Seen last = lastSeen.get(); // Every command and every step comes here, and mostly nothing has changed.
        if (last != null && store.disk().surelyHas(last.file())) {
            return last.token();
        }
        Token token = Token.find(store, context.layout(), context.ticker(), last == null ? null : last.token());
        if (!token.spoolId().equals(context.spoolId())) {
            throw new SpoolGoneException(context.layout().root() + " now holds another spool");
        }
        requireKnownEpoch(token.link());
        remember(seen(token));
        return token;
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
        return tryRename(naming(entry.parentLink()), naming(entry.link()));
    }

    /** The same, for an entry that is complete and may not be durable. */
    boolean tryPropose(Entry entry) {
        return tryRename(naming(entry.parentLink()), proposing(entry));
    }

    /** For when the entry, its payloads and its proposal are durable. */
    boolean tryConfirm(Entry entry) {
        return tryRename(proposing(entry), naming(entry.link()));
    }

    void withdraw(Token proposing) {
        var _ = tryRename(proposing, naming(proposing.link()));
    }

    private boolean tryRename(Token from, Token to) {
        Seen next = seen(to);
        boolean renamed = store.tryRename(seen(from).file(), next.file());
        if (renamed) {
            remember(next);
        }
        return renamed;
    }

    void forceHead() {
        store.force(context.layout().head());
    }

    void write(Entry entry) {
        store.createDurably(file(entry.link()), context.envelope().seal(entry), Layout.PUBLIC_FILE);
    }

    Underway beginWriting(Stored stored) {
        return store.beginCreating(file(stored.entry().link()), stored.bytes(), Layout.PUBLIC_FILE);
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

    /** A slower thread's listing must not replace a later one. */
    private void remember(Seen now) {
        lastSeen.updateAndGet(last -> last != null
                        && last.token()
                                .link()
                                .position()
                                .isAfter(now.token().link().position())
                ? last
                : now);
    }

    private Token naming(Link link) {
        return new Token(context.spoolId(), link);
    }

    private Token proposing(Entry entry) {
        return new Token(context.spoolId(), entry.parentLink(), entry.id());
    }

    private Seen seen(Token token) {
        return new Seen(
                token,
                context.layout().head().resolve(token.name()),
                context.ticker().elapsed());
    }
}
