package symq.sitefile;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;

/** Undoes what editors do to a text file. */
public final class TextFile {
    /** Stands for bytes that are not UTF-8: harmless in a comment, refused in a value. */
    static final char UNREADABLE = 0xFFFD;

    private static final String BYTE_ORDER_MARK = Character.toString(0xFEFF);
    private static final String DOS_END_OF_FILE = Character.toString(0x1A);

    private TextFile() {}

    public static String decode(byte[] content) {
        String text =
                new String(content, charset(content)).replace("\r\n", "\n").replace('\r', '\n');
        // Files joined with cat keep their marks.
        text = ("\n" + text).replace("\n" + BYTE_ORDER_MARK, "\n").substring(1);
        return text.endsWith(DOS_END_OF_FILE) ? text.substring(0, text.length() - 1) : text;
    }

    /** TOML starts with an ASCII character, so UTF-16 shows in the first two bytes even without a mark. */
    private static Charset charset(byte[] content) {
        if (content.length < 2) {
            return UTF_8;
        }
        int first = content[0] & 0xFF;
        int second = content[1] & 0xFF;
        if (first == 0 || (first == 0xFE && second == 0xFF)) {
            return UTF_16BE;
        }
        return second == 0 || (first == 0xFF && second == 0xFE) ? UTF_16LE : UTF_8;
    }
}
