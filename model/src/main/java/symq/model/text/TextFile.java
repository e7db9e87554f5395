package symq.model.text;

import java.io.IOException;
import java.io.Reader;
import java.util.Optional;
import org.apache.commons.io.input.XmlStreamReader;

/** The bytes of a user's file as text, without a byte order mark. */
public final class TextFile {
    /** Stands for bytes that the encoding lacks: harmless in a comment, refused in a value. */
    public static final char UNREADABLE = 0xFFFD;

    public static final String WRONG_ENCODING =
            "it is not in the encoding that it declares, or that encoding is unknown";

    private TextFile() {}

    /**
     * In the encoding that a byte order mark or an XML declaration names, else in UTF-8, and with plain line ends. Empty for
     * {@link #WRONG_ENCODING}.
     */
    public static Optional<String> decode(byte[] content) {
        try (Reader reader = XmlStreamReader.builder()
                .setByteArray(content)
                .setLenient(false)
                .get()) {
            return Optional.of(reader.readAllAsString().replaceAll("\r{1,3}\n|\r", "\n"));
        } catch (IOException | IllegalArgumentException wrongEncoding) {
            return Optional.empty();
        }
    }

    /** For a file whose bytes go on to programs, and so are kept as {@link OsText} keeps them. */
    public static String verbatim(byte[] content) {
        String text = OsText.decode(content);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }
}
