package symq.spool;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.Limits;
import symq.model.Position;
import symq.model.request.Request;
import symq.model.request.Ticket;
import symq.spool.disk.Disk;

/**
 * Requests from users who cannot write the ledger.
 *
 * <p>A file goes from {@code .KEY} to {@code KEY.ready}. Then a manager renames it to {@code KEY.taken}, or its sender
 * to {@code KEY.withdrawn}, and only one of them can. Any manager may serve a taken one: the ledger remembers the keys
 * that it has answered.
 */
public final class Inbox {
    private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);
    private static final Pattern WAITING = Pattern.compile("([0-9a-f]{16})\\.(ready|taken)");
    private static final int REQUESTS_PER_ROUND = 256;

    /** The key is inside too, so a file that is renamed is not a new request. */
    record Content(String key, Position seen, Letter letter) {}

    /** A request that can no longer be withdrawn. The ticket's sender is the file's owner. */
    public record Taken(Ticket ticket, Letter letter) {}

    private final Context context;
    private final Store store;

    Inbox(Context context) {
        this.context = context;
        this.store = context.store();
    }

    /** Once this returns the request may be served, until {@link #withdraw} succeeds. If it throws, it never is. */
    void send(Ticket ticket, Letter letter) {
        Path draft = draft(ticket.key());
        try {
            byte[] sealed = context.envelope().seal(new Content(ticket.key(), ticket.seen(), letter));
            store.disk().create(draft, sealed, Layout.DROPPED_FILE, false);
        } catch (IOException failure) {
            store.discard(draft);
            throw Store.failed("write", draft, failure);
        }
        // If this did not happen, no answer comes, and the withdrawal finds the draft.
        var _ = store.tryRename(draft, file(ticket.key(), "ready"));
    }

    /** Whether the request is sure never to be served. */
    boolean withdraw(Ticket ticket) {
        Path withdrawn = file(ticket.key(), "withdrawn");
        var _ = store.tryRename(draft(ticket.key()), withdrawn)
                || store.tryRename(file(ticket.key(), "ready"), withdrawn);
        try {
            // The name proves which rename won. The sender cannot force this directory, so a power loss could bring
            // the ready name back; an empty file is no request under any name.
            store.disk().truncate(withdrawn);
        } catch (IOException takenOrUnknown) {
            return false;
        }
        store.discard(withdrawn);
        return true;
    }

    /** Takes what is ready, and returns it with what any manager has taken and not yet finished. */
    public List<Taken> take() {
        var keys = new LinkedHashSet<String>();
        for (String name : store.names(context.layout().inbox())) {
            Matcher waiting = WAITING.matcher(name);
            if (keys.size() < REQUESTS_PER_ROUND && waiting.matches()) {
                String key = waiting.group(1);
                keys.add(key);
                var _ = waiting.group(2).equals("ready") && store.tryRename(file(key, "ready"), file(key, "taken"));
            }
        }
        List<Taken> taken = keys.stream().flatMap(key -> read(key).stream()).toList();
        if (!taken.isEmpty()) {
            // Otherwise a power loss could let the sender withdraw what is about to be applied.
            store.force(context.layout().inbox());
        }
        return taken;
    }

    /** Deletes a request whose answer is in the ledger. */
    public void finish(Taken request) {
        store.discard(file(request.ticket().key(), "taken"));
    }

    static boolean isWaiting(String name) {
        return WAITING.matcher(name).matches();
    }

    private Optional<Taken> read(String key) {
        Path file = file(key, "taken");
        try {
            return switch (store.disk().readDropped(file, Layout.DROPPED_FILE, Limits.REQUEST_BYTES)) {
                case Disk.Suspect(var why) -> reject(key, why);
                case Disk.Genuine(var owner, var bytes) -> {
                    Content content = context.envelope().open(bytes, Content.class, file);
                    if (!content.key().equals(key) || content.seen().number() < 0) {
                        yield reject(key, "it was written under another name");
                    }
                    yield content.letter() instanceof Letter.Change(Request.Submit _)
                            ? reject(key, "it names a payload that it does not bring")
                            : Optional.of(new Taken(new Ticket(owner, key, content.seen()), content.letter()));
                }
            };
        } catch (DamagedFileException damage) {
            // The parser's words could quote the request, which is private.
            return reject(key, "it is not a sound request");
        } catch (IOException withdrawnOrServed) {
            return Optional.empty();
        }
    }

    private Optional<Taken> reject(String key, String why) {
        LOG.warn("set aside {}: {}", file(key, "rejected"), why);
        var _ = store.tryRename(file(key, "taken"), file(key, "rejected"));
        return Optional.empty();
    }

    private Path draft(String key) {
        return context.layout().inbox().resolve("." + key);
    }

    private Path file(String key, String stage) {
        return context.layout().inbox().resolve(key + "." + stage);
    }
}
