package symq.spool.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import symq.spool.json.Json;
import symq.spool.json.UnknownNameException;
import tools.jackson.core.JacksonException;

/**
 * Wraps a record as one line of JSON with a checksum: {@code {"spool":"…","crc32c":"…","body":…}}.
 *
 * <p>The spool's id keeps out what a daemon of an earlier spool at the same path may still write.
 */
public final class Envelope {
    private static final byte[] CLOSING = "}\n".getBytes(UTF_8);

    private final String spoolId;
    private final int openingLength;

    public Envelope(String spoolId) {
        this.spoolId = spoolId;
        this.openingLength = opening(new byte[0], 0, 0).length;
    }

    public byte[] seal(Object body) {
        return wrap(Json.write(body));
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
            return Json.read(sealed, openingLength, end - openingLength, type);
        } catch (UnknownNameException newer) {
            throw new NewerFileException(source, newer.getOriginalMessage());
        } catch (JacksonException unreadable) {
            throw new DamagedFileException(source + " is damaged: " + unreadable.getOriginalMessage());
        }
    }

    private byte[] opening(byte[] json, int offset, int length) {
        String hex = Checksum.of(json, offset, length);
        return ("{\"spool\":\"" + spoolId + "\",\"crc32c\":\"" + hex + "\",\"body\":").getBytes(UTF_8);
    }
}
