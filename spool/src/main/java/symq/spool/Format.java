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
        byte[] line = (Json.MAPPER.writeValueAsString(this) + "\n").getBytes(UTF_8);
        store.publish(layout.format(), line, Layout.PUBLIC_FILE, true);
    }

    private static Format parse(byte[] bytes, Layout layout) {
        try {
            int version = Json.MAPPER.readTree(bytes).path("format").asInt(0);
            if (version > CURRENT) {
                throw new SpoolException("%s has format %d, and this symq reads up to %d; install a newer symq"
                        .formatted(layout.root(), version, CURRENT));
            }
            Format format = Json.MAPPER.readValue(bytes, Format.class);
            if (version == CURRENT && format.segmentEntries() > 0) {
                return format;
            }
        } catch (JacksonException unreadable) {
            // Reported below, like any other nonsense.
        }
        throw new DamagedFileException(layout.format() + " is damaged; see \"Damage\" in docs/spool-format.md");
    }
}
