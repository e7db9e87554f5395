package symq.spool.recovery;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import symq.model.Position;
import symq.model.job.Job;
import symq.model.job.PayloadRef;
import symq.model.payload.Payload;
import symq.model.state.State;
import symq.spool.ledger.Chain;
import symq.spool.ledger.Checkpoints;
import symq.spool.ledger.History;
import symq.spool.ledger.KeptPayloads;
import symq.spool.ledger.Payloads;
import symq.spool.ledger.Replica;
import symq.spool.ledger.Segment;
import symq.spool.ledger.Token;
import symq.spool.store.Context;
import symq.spool.store.FormatFile;
import symq.spool.store.SpoolException;

/** Copies a live spool as of one entry into a zip archive that is laid out like a spool. It takes no lock. */
public final class BackupWriter {
    private static final int ROUNDS = 1000;

    /** @param problems jobs whose scripts could not be saved */
    public record Summary(Position position, int jobs, List<String> problems) {}

    private final Context context;
    private final ZipOutputStream zip;
    private final Chain chain;
    private final History history;
    private final Replica replica;
    private final SortedSet<String> names = new TreeSet<>();
    private final Set<PayloadRef> settled = new HashSet<>();
    private final Map<PayloadRef, String> problems = new HashMap<>();

    public BackupWriter(Context context, OutputStream out) {
        this.context = context;
        zip = new ZipOutputStream(out);
        chain = new Chain(context);
        history = new History(context);
        replica = new Replica(context, chain, history, new Checkpoints(context), null);
    }

    public Summary write() throws IOException {
        long base = history.baseNumber();
        catchUpWithPayloads();
        State state = replica.state();
        for (Iterator<Path> kept = new KeptPayloads(context).files(state).iterator(); kept.hasNext(); ) {
            Path file = kept.next();
            byte[] bytes = context.store().read(file).orElse(null);
            if (bytes != null) {
                put(file, bytes);
            }
        }

        for (Segment segment : replica.fullSegments()) {
            putEntries(segment.entries());
        }
        putEntries(replica.unpacked());
        if (base > 0) {
            putPacked(history.baseFile(base));
        }
        long first = context.segmentOf(base + 1);
        for (long segment = first; segment < replica.segmentsBehind(); segment++) {
            putPacked(history.file(segment, "entries.gz"));
        }
        // The finished jobs of whole segments follow from their entries.
        for (long segment : history.segments()) {
            if (segment < first) {
                putPacked(history.file(segment, "jobs.gz"));
            }
        }
        if (history.baseNumber() != base) {
            throw new SpoolException("old history was removed during the backup; try again");
        }
        chain.requireKnownEpoch(chain.head());

        put(
                context.layout().format(),
                FormatFile.current(context.segmentEntries()).bytes());
        put(context.layout().head().resolve(new Token(context.spoolId(), replica.link()).name()), new byte[0]);
        zip.setComment(Backup.commentFor(names));
        zip.finish();
        return new Summary(
                state.position(),
                state.jobs().size(),
                state.jobs().stream()
                        .filter(job -> problems.containsKey(job.payload()))
                        .map(job -> "job %s is saved without its script: %s"
                                .formatted(job.id().on(state.site().name()), problems.get(job.payload())))
                        .toList());
    }

    /** A payload goes when its job ends, so this moves on until it has reached a state of which it has them all. */
    private void catchUpWithPayloads() throws IOException {
        var payloads = new Payloads(context);
        var missed = new HashSet<PayloadRef>();
        for (int round = 0; round < ROUNDS; round++) {
            replica.advanceTo(chain.head());
            boolean complete = true;
            for (Job job : replica.state().jobs()) {
                PayloadRef ref = job.payload();
                if (settled.contains(ref)) {
                    continue;
                }
                Path file = payloads.file(ref);
                byte[] bytes = context.store().read(file).orElse(null);
                if (bytes == null && missed.add(ref)) {
                    complete = false;
                    continue;
                }
                if (bytes == null && !complete) {
                    // Another task of the same array may have missed it only just now.
                    continue;
                }
                settled.add(ref);
                if (bytes == null) {
                    problems.put(ref, file + " is missing");
                } else if (ReadableChain.unlessDamaged(() -> context.envelope().open(bytes, Payload.class, file))
                        .isEmpty()) {
                    problems.put(ref, file + " is damaged");
                } else {
                    put(file, bytes);
                }
            }
            if (complete) {
                return;
            }
        }
        throw new SpoolException("jobs end faster than their scripts can be read; try again");
    }

    private void putEntries(List<Chain.Stored> entries) throws IOException {
        for (Chain.Stored stored : entries) {
            put(chain.file(stored.entry().link()), stored.bytes());
        }
    }

    private void putPacked(Path file) throws IOException {
        byte[] bytes = history.soundBytes(file);
        zip.setLevel(Deflater.NO_COMPRESSION);
        put(file, bytes);
        zip.setLevel(Deflater.DEFAULT_COMPRESSION);
    }

    private void put(Path file, byte[] bytes) throws IOException {
        String name = context.layout().root().relativize(file).toString();
        names.add(name);
        zip.putNextEntry(new ZipEntry(name));
        zip.write(bytes);
        zip.closeEntry();
    }
}
