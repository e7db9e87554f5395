package symq.spool.requests;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.Limits;
import symq.model.Position;
import symq.model.User;
import symq.model.request.Request;
import symq.model.request.Ticket;
import symq.model.site.Site;
import symq.spool.disk.Disk;
import symq.spool.disk.Underway;
import symq.spool.json.Json;
import symq.spool.ledger.Payloads;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Layout;
import symq.spool.store.NewerFileException;
import symq.spool.store.Store;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/**
 * Requests from users who cannot write the ledger.
 *
 * <p>A file goes from {@code .KEY} to {@code KEY.ready}. Then a manager renames it to {@code KEY.taken}, or its sender
 * to {@code KEY.withdrawn}, and only one of them can. Any manager may serve a taken one: the ledger remembers the keys
 * that it has answered.
 */
public final class Inbox {
    private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);
    private static final Pattern WAITING = Pattern.compile("[0-9a-f]{16}\\.(ready|taken)");
    private static final String REJECTED = ".rejected";
    private static final String NEWER = ".newer" + REJECTED;
    /** Few, since everyone waits for the round, and each submission in it costs a forced write. */
    private static final int REQUESTS_PER_SENDER = 8;

    /** The key is inside too, so a file that is renamed is not a new request. */
    public record Content(String key, Position seen, Letter letter) {}

    /** A request that can no longer be withdrawn. The ticket's sender is the file's owner. */
    public record Taken(Ticket ticket, Letter letter) {}

    private final Context context;
    private final Store store;
    private final DropOrder order;
    private final RateLimit rateLimit = new RateLimit();
    private long quarantined;

    public Inbox(Context context) {
        this.context = context;
        this.store = context.store();
        this.order = new DropOrder(store.disk(), REQUESTS_PER_SENDER);
    }

    /** Once this returns the request may be served, until {@link #withdraw} succeeds. If it throws, it never is. */
    public void send(Ticket ticket, Letter letter) {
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
    public boolean withdraw(Ticket ticket) {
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

    /** Why a manager has set the request aside and where, if it has and the quarantine had room. */
    public Optional<String> rejected(Ticket ticket) {
        store.disk().refresh(context.layout().inbox());
        return keptAs(ticket.key() + REJECTED)
                .map(file -> "a manager found the request damaged, and set it aside as " + file)
                .or(() -> keptAs(ticket.key() + NEWER)
                        .map(file -> "the request was written by a newer symq than a manager's, which set it aside as "
                                + file + "; upgrade the managers' hosts"));
    }

    private Optional<Path> keptAs(String name) {
        Path file = context.layout().inbox().resolve(name);
        try {
            var _ = store.disk().glance(file);
            return Optional.of(file);
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    /**
     * Takes some of what is ready, or what any manager has taken and not yet finished: a few from each sender who is
     * within the site's rate. For one thread.
     */
    public List<Taken> take(Site.Settings settings) {
        List<String> names = store.names(context.layout().inbox());
        quarantined = names.stream().filter(name -> name.endsWith(REJECTED)).count();
        names.removeIf(WAITING.asMatchPredicate().negate());
        rateLimit.begin(context.ticker().elapsed(), settings.safeguards().requestsPerSecond());
        var keys = new HashSet<String>();
        var taken = new ArrayList<Taken>();
        for (DropOrder.Turn turn : order.next(context.layout().inbox(), names)) {
            String key = turn.name().substring(0, turn.name().indexOf('.'));
            if (rateLimit.allows(turn.uid()) && keys.add(key)) {
                order.had(turn.name());
                var _ = turn.name().endsWith(".ready") && store.tryRename(file(key, "ready"), file(key, "taken"));
                read(key, turn.uid()).ifPresent(taken::add);
            }
        }
        return taken;
    }

    /** Must be over before a request is decided, or a power loss could let its sender withdraw what has been applied. */
    public Underway secureTaken() {
        return store.beginForcing(context.layout().inbox());
    }

    /** Counts against its sender's rate a letter that a far smaller request has made. For the thread that takes. */
    public void countAsSent(Ticket ticket, Letter.Submission made) {
        rateLimit.countBytes(ticket.sender().uid(), context.envelope().seal(made.payload()).length);
    }

    /** Deletes a request whose answer is in the ledger. */
    public void finish(Taken request) {
        store.discard(file(request.ticket().key(), "taken"));
    }

    /** Deletes the payload of a submission that has been answered, and that no job needs. */
    public void discardPayload(Request.Submit answered) {
        new Payloads(context).discard(answered.payload());
    }

    private Optional<Taken> read(String key, int uid) {
        Path file = file(key, "taken");
        rateLimit.countRequest(uid);
        try {
            return switch (store.disk().readDropped(file, Layout.DROPPED_FILE, Limits.REQUEST_BYTES)) {
                case Disk.Suspect(var why) -> reject(key, uid, why);
                case Disk.Genuine(var owner, var bytes) -> {
                    rateLimit.countBytes(uid, bytes.length);
                    yield open(key, owner, bytes);
                }
            };
        } catch (IOException goneOrBusy) {
            return Optional.empty();
        }
    }

    private Optional<Taken> open(String key, User owner, byte[] bytes) {
        Content content;
        try {
            if (hasTooManyTokens(bytes)) {
                return reject(key, owner.uid(), "it has more than " + Limits.REQUEST_TOKENS + " names and values");
            }
            content = context.envelope().open(bytes, Content.class, file(key, "taken"));
        } catch (NewerFileException newer) {
            return reject(key, owner.uid(), "it was written by a newer symq", NEWER);
        } catch (DamagedFileException | JacksonException damage) {
            // The parser's words could quote the request, which is private.
            return reject(key, owner.uid(), "it is not a sound request");
        }
        if (!content.key().equals(key) || content.seen().number() < 0) {
            return reject(key, owner.uid(), "it was written under another name");
        }
        return content.letter() instanceof Letter.Change(Request.Submit _)
                ? reject(key, owner.uid(), "it names a payload that it does not bring")
                : Optional.of(new Taken(new Ticket(owner, key, content.seen()), content.letter()));
    }

    private static boolean hasTooManyTokens(byte[] json) {
        if (json.length <= Limits.REQUEST_TOKENS) {
            return false;
        }
        try (JsonParser parser = Json.tokens(json)) {
            int tokens = 0;
            while (tokens <= Limits.REQUEST_TOKENS && parser.nextToken() != null) {
                tokens++;
            }
            return tokens > Limits.REQUEST_TOKENS;
        }
    }

    private Optional<Taken> reject(String key, int uid, String why) {
        return reject(key, uid, why, REJECTED);
    }

    /** Once the quarantine is full nothing is logged either, so that a flood does not push all else out of the log. */
    private Optional<Taken> reject(String key, int uid, String why, String ending) {
        Path file = file(key, "taken");
        boolean room = quarantined < Limits.QUARANTINED_FILES;
        if (room) {
            LOG.warn("rejected {} of uid {}: {}", file, uid, why);
        }
        Path kept = context.layout().inbox().resolve(key + ending);
        if (room && isSmall(file) && store.tryRename(file, kept)) {
            quarantined++;
        } else {
            DroppedFiles.evict(store, file);
        }
        return Optional.empty();
    }

    private boolean isSmall(Path file) {
        try {
            return store.disk().glance(file).bytes() <= Limits.QUARANTINED_FILE_BYTES;
        } catch (IOException gone) {
            return false;
        }
    }

    private Path draft(String key) {
        return context.layout().inbox().resolve("." + key);
    }

    private Path file(String key, String stage) {
        return context.layout().inbox().resolve(key + "." + stage);
    }
}
