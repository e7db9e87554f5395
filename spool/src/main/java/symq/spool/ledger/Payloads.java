package symq.spool.ledger;

import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.job.PayloadRef;
import symq.model.payload.Payload;
import symq.model.request.Ticket;
import symq.model.state.State;
import symq.spool.disk.Underway;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Layout;
import symq.spool.store.SpoolException;
import symq.spool.store.Store;

/**
 * The private part of each live job, under a directory that only the spool's owner can enter. Each directory in it takes
 * what is submitted during a thousand entries, and goes when the last of that has. A failed job's moves on to {@link KeptPayloads}.
 */
public final class Payloads {
    static final int ENTRIES_PER_DIRECTORY = 1000;

    private static final Pattern PART = Pattern.compile("[0-9a-f.-]{1,64}");

    private final Context context;

    /** The directory that this process last made durable, which spares most writes doing so. */
    private volatile @Nullable Path ready;

    public Payloads(Context context) {
        this.context = context;
    }

    /** A payload that is being written. */
    public record Arrival(PayloadRef ref, Underway written) {
        public PayloadRef await() {
            written.await();
            return ref;
        }
    }

    /**
     * Begins to make a request's payload durable, all but its name: see {@link #secureNames}. The name covers the sender and the content,
     * so managers that serve one request agree on it, and nobody can replace another's. Nothing checks a file against its
     * name, so a migration may rewrite it.
     */
    public Arrival place(Ticket ticket, Payload payload) {
        Store store = context.store();
        return begin(
                ticket,
                payload,
                (file, bytes) -> store.disk().begin(() -> store.replace(file, bytes, Layout.PRIVATE_FILE, true)));
    }

    public Underway secureNames(Stream<PayloadRef> placed) {
        return Underway.all(placed.map(this::directoryOf)
                .distinct()
                .map(context.store()::beginForcing)
                .toList());
    }

    /** The same, name and all, for a ticket that nobody else will serve. It needs no temporary name, and so only one flush. */
    public Arrival storeOwn(Ticket ticket, Payload payload) {
        return begin(ticket, payload, (file, bytes) -> context.store().beginCreating(file, bytes, Layout.PRIVATE_FILE));
    }

    public void create(PayloadRef ref, byte[] sealed) {
        prepare(directoryOf(ref));
        context.store().createDurably(file(ref), sealed, Layout.PRIVATE_FILE);
    }

    private Arrival begin(Ticket ticket, Payload payload, BiFunction<Path, byte[], Underway> writer) {
        byte[] sealed = context.envelope().seal(payload);
        var ref = new PayloadRef(ticket.seen().number(), ticket.id(), digest(sealed));
        prepare(directoryOf(ref));
        try {
            Underway written = writer.apply(file(ref), sealed);
            return new Arrival(ref, () -> await(written));
        } catch (SpoolException failure) {
            throw doubtingDirectory(failure);
        }
    }

    private void await(Underway written) {
        try {
            written.await();
        } catch (SpoolException failure) {
            throw doubtingDirectory(failure);
        }
    }

    private void prepare(Path directory) {
        if (!directory.equals(ready)) {
            context.store().makeDirectory(directory, Layout.PRIVATE_DIRECTORY);
            context.store().force(context.layout().payloads());
            ready = directory;
        }
    }

    /** It may be what is missing. */
    private SpoolException doubtingDirectory(SpoolException failure) {
        ready = null;
        return failure;
    }

    /** Empty if the job has finished, or the file is not visible from here yet. */
    public Optional<Payload> read(PayloadRef ref) {
        return context.read(file(ref), Payload.class);
    }

    public void discard(PayloadRef ref) {
        context.store().discard(file(ref));
    }

    /** The numbers of the directories, in order. */
    public List<Long> directories() {
        return context.store().names(context.layout().payloads()).stream()
                .filter(name -> name.endsWith("k"))
                .map(Context::leadingNumber)
                .filter(number -> number >= 0)
                .sorted()
                .toList();
    }

    /** Whether nothing that is written there from now on will be accepted. */
    public static boolean isClosed(long directory, State state) {
        return directory < state.horizon() / ENTRIES_PER_DIRECTORY;
    }

    /**
     * Deletes what no job refers to in one directory. Above the horizon a job may still come to, so those stay.
     *
     * @param settle is first given all that no job refers to, and answers with those that a failed job is still owed
     * @return the files that may still be being written
     */
    public List<Path> sweep(long number, State state, UnaryOperator<Set<PayloadRef>> settle) {
        Path directory = directory(number);
        List<String> names = context.store().allNames(directory);
        Set<PayloadRef> strays = names.stream()
                .flatMap(name -> refOf(name).stream())
                .filter(ref -> !state.needs(ref))
                .collect(Collectors.toSet());
        Set<PayloadRef> owed = strays.isEmpty() ? strays : settle.apply(strays);
        var drafts = new ArrayList<Path>();
        var unneeded = new ArrayList<Path>();
        int kept = 0;
        for (String name : names) {
            if (name.startsWith(".") && !isClosed(number, state)) {
                drafts.add(directory.resolve(name));
            } else if (Context.leadingNumber(name) < state.horizon()
                    && refOf(name)
                            .filter(ref -> state.needs(ref) || owed.contains(ref))
                            .isEmpty()) {
                unneeded.add(directory.resolve(name));
            } else {
                kept++;
            }
        }
        if (kept == 0 && isClosed(number, state)) {
            unneeded.add(directory);
        }
        if (!unneeded.isEmpty()) {
            new Chain(context).inThisEpoch(() -> unneeded.forEach(context.store()::discard));
        }
        return drafts;
    }

    private static Optional<PayloadRef> refOf(String name) {
        int first = name.indexOf('.');
        int last = name.lastIndexOf('.');
        return first > 0 && first < last
                ? Optional.of(new PayloadRef(
                        Context.leadingNumber(name), name.substring(first + 1, last), name.substring(last + 1)))
                : Optional.empty();
    }

    private Path directoryOf(PayloadRef ref) {
        return directory(ref.seen() / ENTRIES_PER_DIRECTORY);
    }

    private Path directory(long number) {
        return context.layout().payloads().resolve(number + "k");
    }

    public Path file(PayloadRef ref) {
        if (!PART.matcher(ref.key()).matches() || !PART.matcher(ref.digest()).matches()) {
            throw new DamagedFileException("a job names no payload file: " + ref);
        }
        return directoryOf(ref).resolve(ref.seen() + "." + ref.key() + "." + ref.digest());
    }

    private static String digest(byte[] content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content), 0, 10);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
