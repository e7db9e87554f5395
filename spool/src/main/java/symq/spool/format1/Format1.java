package symq.spool.format1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import symq.model.job.PayloadRef;
import symq.spool.json.Format;
import symq.spool.json.Json;
import symq.spool.store.Checksum;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Envelope;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads one spool's files. An {@code Altered} event has its job's dialect only once that job has been read, in its
 * {@code Submitted} event or in a saved state, so an entry that was read before those must be read again. Thread-safe.
 */
public final class Format1 {
    private static final JsonMapper TREES = new JsonMapper(Json.FACTORY.copy());
    private static final String CLOSING = "}\n";

    private final String spoolId;
    private final Function<PayloadRef, Optional<byte[]>> payloadFiles;
    private final Map<PayloadRef, String> payloadDialects = new ConcurrentHashMap<>();
    private final Bodies bodies = new Bodies(this::dialectIn);

    /** @param payloadFiles the content of a payload's file, if it is still there: only that tells a job's dialect */
    public Format1(String spoolId, Function<PayloadRef, Optional<byte[]>> payloadFiles) {
        this.spoolId = spoolId;
        this.payloadFiles = payloadFiles;
    }

    /** It opens format 1, and seals the current format. */
    public Envelope envelope() {
        return new Envelope(spoolId) {
            @Override
            public <T> T open(byte[] sealed, Class<T> type, Path source) {
                try {
                    Tree body = unwrap(sealed, source);
                    bodies.rewrite(body, type);
                    return Format.CURRENT.read(TREES.writeValueAsBytes(body.node()), type);
                } catch (JacksonException | NumberFormatException unreadable) {
                    // The parser's words could quote a private file.
                    throw new DamagedFileException(source + " is damaged: it holds what format 1 does not allow");
                }
            }
        };
    }

    private Tree unwrap(byte[] sealed, Path source) {
        int start = opening("0".repeat(Checksum.DIGITS)).length();
        int length = sealed.length - start - CLOSING.length();
        if (length < 0 || !CLOSING.equals(new String(sealed, start + length, CLOSING.length(), ISO_8859_1))) {
            throw new DamagedFileException(source + " is damaged: it is cut short");
        }
        if (!opening(Checksum.of(sealed, start, length)).equals(new String(sealed, 0, start, ISO_8859_1))) {
            throw new DamagedFileException(source + " is damaged: its checksum does not match");
        }
        return new Tree(TREES.readTree(sealed, start, length).asObject());
    }

    private String opening(String checksum) {
        return "{\"spool\":\"" + spoolId + "\",\"crc32c\":\"" + checksum + "\",\"body\":";
    }

    private Optional<String> dialectIn(Tree reference) {
        PayloadRef ref = Format.CURRENT.read(TREES.writeValueAsBytes(reference.node()), PayloadRef.class);
        try {
            return Optional.ofNullable(payloadDialects.computeIfAbsent(
                    ref,
                    _ -> payloadFiles
                            .apply(ref)
                            .map(bytes -> Bodies.takeDialect(unwrap(bytes, Path.of("payload"))))
                            .orElse(null)));
        } catch (DamagedFileException | JacksonException damage) {
            // That costs its own job, when the payload is read, and not the entry that names it.
            return Optional.empty();
        }
    }
}
