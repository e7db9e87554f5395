package symq.spool.store;

import java.nio.file.Path;

/** The spool is sound, and in a format that only a migration reads. */
public final class OlderFormatException extends SpoolException {
    private final int format;
    private final int segmentEntries;

    OlderFormatException(Path root, int format, int segmentEntries) {
        super("the spool %s has format %d, and this symq needs %d; run symq upgrade as the spool's owner"
                .formatted(root, format, FormatFile.CURRENT));
        this.format = format;
        this.segmentEntries = segmentEntries;
    }

    public int format() {
        return format;
    }

    public int segmentEntries() {
        return segmentEntries;
    }
}
