package symq.spool.ledger;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import symq.model.Position;
import symq.model.User;
import symq.model.event.Event;
import symq.model.request.Ticket;
import symq.spool.Spool;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;
import symq.spool.store.Context;
import symq.spool.store.Envelope;
import symq.spool.store.Layout;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Store;
import symq.spool.store.Ticker;

/**
 * Writes a new spool with the ledger's own code, but as the only committer and without waiting for the disk. An entry
 * gets a file of its own only if it is still loose at the end.
 */
final class QuickLedger {
    private final Spool spool;
    private final Context context;
    private final Chain chain;
    private final History history;
    private final Replica replica;
    private final Link founded;
    private final Deque<Segment> latest = new ArrayDeque<>();
    private final Deque<CompletableFuture<Void>> packing = new ArrayDeque<>();

    QuickLedger(Path root, Founding founding, Ticker clock) {
        var real = new RealDisk(root);
        var disk = (Disk) java.lang.reflect.Proxy.newProxyInstance(
                Disk.class.getClassLoader(), new Class<?>[] {Disk.class}, (_, method, values) -> {
                    if (method.getName().equals("create")) {
                        values[3] = false;
                    }
                    try {
                        return method.getName().equals("force") ? null : method.invoke(real, values);
                    } catch (java.lang.reflect.InvocationTargetException failure) {
                        throw failure.getCause();
                    }
                });
        var place = new SpoolPlace(root, "login", disk, clock, new Random());
        if (!founding.create(place)) {
            throw new IllegalArgumentException(root + " is a spool already");
        }
        spool = Spool.open(place).orElseThrow();
        var store = new Store(disk, place.random());
        context = new Context(
                spool.id(), 1, new Layout(root), store, new Envelope(spool.id()), clock, founding.segmentEntries());
        chain = new Chain(context);
        history = new History(context);
        replica = new Replica(context, chain, history, new Checkpoints(context), null);
        founded = chain.head();
        replica.advanceTo(founded);
    }

    Position position() {
        return replica.link().position();
    }

    Ticket ticketFor(User user) {
        return new Ticket(user, context.store().uniqueId(), position());
    }

    Payloads payloads() {
        return spool.payloads();
    }

    void commit(Event... events) {
        Link parent = replica.link();
        var entry = new Entry(
                parent.position().next(),
                context.store().uniqueId(),
                parent.id(),
                context.ticker().now(),
                "login",
                List.of(events),
                null,
                false);
        replica.append(new Chain.Stored(entry, context.envelope().seal(entry)));
        for (Segment segment : replica.fullSegments()) {
            packing.add(CompletableFuture.runAsync(() -> history.secure(segment)));
            if (packing.size() > 1) {
                packing.remove().join();
            }
            latest.add(segment);
            if (latest.size() > 2) {
                latest.remove();
            }
            replica.forgetThrough(segment);
        }
    }

    /** Leaves the spool as its managers would have. */
    void finish() {
        packing.forEach(CompletableFuture::join);
        latest.forEach(new Checkpoints(context)::save);
        chain.discardThrough(Long.MAX_VALUE);
        replica.unpacked().forEach(stored -> chain.write(stored.entry()));
        Path head = context.layout().head();
        if (!context.store()
                .tryRename(
                        head.resolve(new Token(spool.id(), founded).name()),
                        head.resolve(new Token(spool.id(), replica.link()).name()))) {
            throw new IllegalStateException("cannot rename the token in " + head);
        }
    }
}
