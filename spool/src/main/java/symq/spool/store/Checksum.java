package symq.spool.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.CRC32C;

/** CRC-32C in hexadecimal. {@code native/shepherd/checksum.h} is its twin. */
public final class Checksum {
    public static final int DIGITS = 8;

    private Checksum() {}

    public static String of(byte[] bytes, int offset, int length) {
        var checksum = new CRC32C();
        checksum.update(bytes, offset, length);
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }

    /** The content, and then its checksum. */
    public static byte[] seal(byte[] content) {
        return ByteBuffer.allocate(content.length + DIGITS)
                .put(content)
                .put(of(content, 0, content.length).getBytes(UTF_8))
                .array();
    }

    /** The content of what was sealed. Empty if it is damaged. */
    public static Optional<byte[]> unseal(byte[] sealed) {
        byte[] content = Arrays.copyOf(sealed, Math.max(0, sealed.length - DIGITS));
        return Arrays.equals(seal(content), sealed) ? Optional.of(content) : Optional.empty();
    }
}
