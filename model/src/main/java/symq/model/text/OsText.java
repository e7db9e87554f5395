package symq.model.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Carries the bytes of arguments, paths and environment values through Java strings without loss.
 *
 * <p>Valid UTF-8 reads as itself. Any other byte becomes a private-use character, which {@link #encode} turns back.
 */
public final class OsText {
    private static final int ESCAPE_BASE = 0x10FE00;

    private OsText() {}

    public static String decode(byte[] bytes) {
        String plain = new String(bytes, UTF_8);
        if (plain.indexOf('\uFFFD') < 0 && !hasEscapes(plain)) {
            return plain;
        }
        var text = new StringBuilder();
        int at = 0;
        while (at < bytes.length) {
            int length = Math.min(sequenceLength(bytes[at]), bytes.length - at);
            String character = new String(bytes, at, length, UTF_8);
            byte[] again = character.getBytes(UTF_8);
            if (Arrays.equals(again, 0, again.length, bytes, at, at + length) && !hasEscapes(character)) {
                text.append(character);
                at += length;
            } else {
                text.appendCodePoint(ESCAPE_BASE + Byte.toUnsignedInt(bytes[at++]));
            }
        }
        return text.toString();
    }

    public static byte[] encode(String text) {
        if (!hasEscapes(text)) {
            return text.getBytes(UTF_8);
        }
        var bytes = new ByteArrayOutputStream();
        text.codePoints().forEach(point -> {
            if (isEscape(point)) {
                bytes.write(point - ESCAPE_BASE);
            } else {
                bytes.writeBytes(Character.toString(point).getBytes(UTF_8));
            }
        });
        return bytes.toByteArray();
    }

    /** Text that is safe on one line of a terminal: control characters and raw bytes appear as {@code \xNN}. */
    public static String printable(String text) {
        if (isPlainAscii(text)) {
            return text;
        }
        var shown = new StringBuilder();
        text.codePoints().forEach(point -> {
            if (isEscape(point) || Character.isISOControl(point)) {
                shown.append("\\x").append(HexFormat.of().toHexDigits((byte) point));
            } else if (reordersLine(point)) {
                shown.append("\\u").append(HexFormat.of().toHexDigits((char) point));
            } else {
                shown.appendCodePoint(point);
            }
        });
        return shown.toString();
    }

    /** Whether the text holds bytes that are not UTF-8, and so cannot name a {@code Path}. */
    public static boolean hasEscapes(String text) {
        return text.indexOf(Character.highSurrogate(ESCAPE_BASE)) >= 0
                && text.codePoints().anyMatch(OsText::isEscape);
    }

    private static boolean isPlainAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }

    private static boolean reordersLine(int point) {
        return (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
    }

    private static boolean isEscape(int point) {
        return point >= ESCAPE_BASE + 0x80 && point <= ESCAPE_BASE + 0xFF;
    }

    private static int sequenceLength(byte first) {
        int leadingOnes = Integer.numberOfLeadingZeros(~(first << 24));
        return Math.clamp(leadingOnes, 1, 4);
    }
}
