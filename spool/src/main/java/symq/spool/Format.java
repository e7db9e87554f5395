package symq.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import tools.jackson.core.JacksonException;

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
        return (Json.MAPPER.writeValueAsString(this) + "\n").getBytes(UTF_8);
    }

    static DamagedFileException damaged(Layout layout) {
        return new DamagedFileException(layout.format() + " is damaged" + DamagedFileException.REMEDY);
    }

    private static Format parse(byte[] bytes, Layout layout) {
        try {
            int version = Json.MAPPER.readTree(bytes).path("format").asInt(0);
            if (version > CURRENT) {
                throw new SpoolException(
                        "%s says that the spool has format %d, and this symq reads up to %d; install a newer symq"
                                .formatted(layout.format(), version, CURRENT));
            }
            Format format = Json.MAPPER.readValue(bytes, Format.class);
            if (version == CURRENT && format.segmentEntries() > 0) {
                return format;
            }
        } catch (JacksonException unreadable) {
            // Reported below, like any other nonsense.
        }
        throw damaged(layout);
    }
}
