package symq.spool;

import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import symq.model.State;
import symq.model.job.Payload;
import symq.model.job.PayloadRef;
import symq.model.request.Ticket;

/** The private part of each live job, in a directory that only the spool's owner can enter. */
public final class Payloads {
    private static final Pattern PART = Pattern.compile("[0-9a-f.-]{1,64}");

    private final Context context;

    Payloads(Context context) {
        this.context = context;
    }

    /**
     * Makes the payload durable. The name covers the sender and the content, so managers that serve one request agree
     * on it, and nobody can replace another's.
     */
    public PayloadRef store(Ticket ticket, Payload payload) {
        byte[] sealed = context.envelope().seal(payload);
        var ref = new PayloadRef(ticket.seen().number(), ticket.id(), digest(sealed));
        context.store().publish(file(ref), sealed, Layout.PRIVATE_FILE, true);
        return ref;
    }

    /** Empty if the job has finished, or the file is not visible from here yet. */
    public Optional<Payload> read(PayloadRef ref) {
        return context.read(file(ref), Payload.class);
    }

    void discard(PayloadRef ref) {
        context.store().discard(file(ref));
    }

    /** Deletes what no job refers to. Above the horizon a job may still come to, so those stay. */
    void sweep(State state) {
        Set<Path> live = state.jobs().stream().map(job -> file(job.payload())).collect(Collectors.toSet());
        for (String name : context.store().names(context.layout().payloads())) {
            Path file = context.layout().payloads().resolve(name);
            if (Context.leadingNumber(name) < state.horizon() && !live.contains(file)) {
                context.store().discard(file);
            }
        }
    }

    Path file(PayloadRef ref) {
        if (!PART.matcher(ref.key()).matches() || !PART.matcher(ref.digest()).matches()) {
            throw new DamagedFileException("a job names no payload file: " + ref);
        }
        return context.layout().payloads().resolve(ref.seen() + "." + ref.key() + "." + ref.digest());
    }

    private static String digest(byte[] content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content), 0, 10);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
