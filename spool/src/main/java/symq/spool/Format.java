package symq.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import symq.spool.json.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/** The file that says how to read the rest. It has no envelope, so that any version can read its number. */
record Format(int format, int segmentEntries) {
    static final int CURRENT = 1;

    static Optional<Format> read(Store store, Layout layout) {
        return store.read(layout.format()).map(bytes -> parse(bytes, layout));
    }

    void write(Store store, Layout layout) {
        store.publish(layout.format(), bytes(), Layout.PUBLIC_FILE, true);
    }

    byte[] bytes() {
        return (new String(Json.write(this), UTF_8) + "\n").getBytes(UTF_8);
    }

    static DamagedFileException damaged(Layout layout) {
        return new DamagedFileException(layout.format() + " is damaged" + DamagedFileException.REMEDY);
    }

    private static Format parse(byte[] bytes, Layout layout) {
        try {
            int version = versionIn(bytes);
            if (version > CURRENT) {
                throw new SpoolException(
                        "%s says that the spool has format %d, and this symq reads up to %d; install a newer symq"
                                .formatted(layout.format(), version, CURRENT));
            }
            Format format = Json.read(bytes, Format.class);
            if (version == CURRENT && format.segmentEntries() > 0) {
                return format;
            }
        } catch (JacksonException unreadable) {
            // Reported below, like any other nonsense.
        }
        throw damaged(layout);
    }

    /** A later format may have fields that this one lacks. */
    private static int versionIn(byte[] bytes) {
        try (JsonParser in = Json.tokens(bytes)) {
            in.nextToken();
            for (String name; (name = in.nextName()) != null; in.skipChildren()) {
                int number = in.nextIntValue(0);
                if (name.equals("format")) {
                    return number;
                }
            }
            return 0;
        }
    }
}
