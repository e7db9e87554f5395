package symq.spool.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import symq.spool.json.Format;
import symq.spool.json.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/**
 * The file that says how to read the rest. It has no envelope, so that any version can read its number.
 *
 * @param crc32c of the two numbers with a space between them
 */
public record FormatFile(int format, int segmentEntries, String crc32c) {
    public static final int CURRENT = 2;

    public static FormatFile current(int segmentEntries) {
        return new FormatFile(CURRENT, segmentEntries, checksum(CURRENT, segmentEntries));
    }

    /** @throws OlderFormatException if it is sound, and the spool has yet to be migrated */
    public static Optional<FormatFile> read(Store store, Layout layout) {
        return store.read(layout.format()).map(bytes -> parse(bytes, layout));
    }

    public void write(Store store, Layout layout) {
        store.publish(layout.format(), bytes(), Layout.PUBLIC_FILE, true);
    }

    public byte[] bytes() {
        return (new String(Format.CURRENT.write(this), UTF_8) + "\n").getBytes(UTF_8);
    }

    private static DamagedFileException damaged(Layout layout) {
        return new DamagedFileException(layout.format() + " is damaged" + DamagedFileException.REMEDY);
    }

    private static String checksum(int format, int segmentEntries) {
        byte[] numbers = (format + " " + segmentEntries).getBytes(UTF_8);
        return Checksum.of(numbers, 0, numbers.length);
    }

    private static FormatFile parse(byte[] bytes, Layout layout) {
        try {
            int version = numberIn(bytes, "format");
            var current = FormatFile.current(numberIn(bytes, "segmentEntries"));
            // With this format's checksum, a higher number is only a damaged digit.
            if (version > CURRENT && !new String(bytes, UTF_8).contains(current.crc32c())) {
                throw new SpoolException(
                        "%s says that the spool has format %d, and this symq reads up to %d; install a newer symq"
                                .formatted(layout.format(), version, CURRENT));
            }
            int entries = current.segmentEntries();
            var sound = new FormatFile(version, entries, checksum(version, entries));
            if (version > 0 && entries > 0 && sound.equals(Format.CURRENT.read(bytes, FormatFile.class))) {
                if (version < CURRENT) {
                    throw new OlderFormatException(layout.root(), version, entries);
                }
                return current;
            }
        } catch (JacksonException unreadable) {
            // Reported below, like any other nonsense.
        }
        throw damaged(layout);
    }

    /** A later format may have fields that this one lacks. */
    private static int numberIn(byte[] bytes, String field) {
        try (JsonParser in = Json.tokens(bytes)) {
            in.nextToken();
            for (String name; (name = in.nextName()) != null; in.skipChildren()) {
                int number = in.nextIntValue(0);
                if (name.equals(field)) {
                    return number;
                }
            }
            return 0;
        }
    }
}
