package symq.spool.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import symq.spool.json.AboveLevelException;
import symq.spool.json.Format;
import symq.spool.json.UnknownNameException;
import tools.jackson.core.JacksonException;

/**
 * Wraps a record as one line of JSON with a checksum: {@code {"spool":"…","format":2,"crc32c":"…","body":…}}.
 *
 * <p>The spool's id keeps out what a daemon of an earlier spool at the same path may still write, and the format's number
 * what a daemon of an earlier format may.
 */
public class Envelope {
    private static final byte[] CLOSING = "}\n".getBytes(UTF_8);

    private final String spoolId;
    private final Format format;
    private final int openingLength;

    public Envelope(String spoolId) {
        this(spoolId, Format.CURRENT);
    }

    public Envelope(String spoolId, Format format) {
        this.spoolId = spoolId;
        this.format = format;
        this.openingLength = opening(new byte[0], 0, 0).length;
    }

    public byte[] seal(Object body) {
        return wrap(format.write(body));
    }

    /** The highest feature level that it reads. */
    public int newestLevel() {
        return format.newestLevel();
    }

    /** Throws {@link SpoolException} if hosts that read only this feature level could not read the value. */
    public void requireWithin(int level, Object value) {
        try {
            if (level < newestLevel()) {
                var _ = format.write(value, level);
            }
        } catch (AboveLevelException above) {
            throw new SpoolException(
                    "that needs feature level %d (for %s), and the spool is at level %d; once every host has this version of symq, run symq upgrade"
                            .formatted(above.level(), above.name(), level));
        }
    }

    public byte[] wrap(byte[] json) {
        return ByteBuffer.allocate(openingLength + json.length + CLOSING.length)
                .put(opening(json, 0, json.length))
                .put(json)
                .put(CLOSING)
                .array();
    }

    /** @param source the file, for the message of a {@link DamagedFileException} or a {@link NewerFileException} */
    public <T> T open(byte[] sealed, Class<T> type, Path source) {
        int end = sealed.length - CLOSING.length;
        if (end < openingLength || !Arrays.equals(sealed, end, sealed.length, CLOSING, 0, CLOSING.length)) {
            throw new DamagedFileException(source + " is damaged: it is cut short");
        }
        byte[] expected = opening(sealed, openingLength, end - openingLength);
        if (!Arrays.equals(sealed, 0, openingLength, expected, 0, openingLength)) {
            throw new DamagedFileException(source + " is damaged: its checksum does not match");
        }
        try {
            return format.read(sealed, openingLength, end - openingLength, type);
        } catch (UnknownNameException newer) {
            throw new NewerFileException(source, newer.getOriginalMessage());
        } catch (JacksonException unreadable) {
            throw new DamagedFileException(source + " is damaged: " + unreadable.getOriginalMessage());
        }
    }

    private byte[] opening(byte[] json, int offset, int length) {
        String hex = Checksum.of(json, offset, length);
        return ("{\"spool\":\"" + spoolId + "\",\"format\":" + FormatFile.CURRENT + ",\"crc32c\":\"" + hex
                        + "\",\"body\":")
                .getBytes(UTF_8);
    }
}
