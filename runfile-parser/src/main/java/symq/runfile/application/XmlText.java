package symq.runfile.application;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import symq.model.Limits;
import symq.model.text.Sizes;
import symq.runfile.SourceException;

/** A document's characters, with plain line ends and its declaration blanked, so that positions stay as they were. */
record XmlText(String file, String text) {
    static final char UNREADABLE = '\uFFFD';

    private static final Pattern DECLARATION = Pattern.compile("\\s*+<\\?xml\\s[^>]*+>", Pattern.CASE_INSENSITIVE);
    private static final Pattern ENCODING = Pattern.compile("encoding\\s*=\\s*[\"']([^\"']*)[\"']");

    static XmlText decode(String file, byte[] content) {
        if (content.length > Limits.APPLICATION_BYTES) {
            throw new SourceException(file, "it is larger than the limit of " + Sizes.format(Limits.APPLICATION_BYTES));
        }
        String text = new String(content, charset(file, new String(content, ISO_8859_1)))
                .replaceFirst("^\uFEFF", "")
                .replaceAll("\r+\n|\r", "\n");
        Matcher declaration = DECLARATION.matcher(text);
        return new XmlText(
                file,
                declaration.lookingAt()
                        ? declaration.group().replaceAll("[^\n]", " ") + text.substring(declaration.end())
                        : text);
    }

    SourceException faultAt(int offset, String problem) {
        return SourceException.at(file, text, Math.clamp(offset, 0, text.length()), problem);
    }

    /** Where each line begins. */
    int[] lineStarts() {
        return IntStream.rangeClosed(0, text.length())
                .filter(at -> at == 0 || text.charAt(at - 1) == '\n')
                .toArray();
    }

    private static Charset charset(String file, String bytes) {
        if (bytes.startsWith("\u00FF\u00FE") || bytes.matches("(?s)[^\0]\0[^\0]\0.*")) {
            return StandardCharsets.UTF_16LE;
        }
        if (bytes.startsWith("\u00FE\u00FF") || bytes.matches("(?s)\0[^\0]\0[^\0].*")) {
            return StandardCharsets.UTF_16BE;
        }
        Matcher declaration = DECLARATION.matcher(bytes);
        Matcher encoding = ENCODING.matcher(declaration.lookingAt() ? declaration.group() : "");
        // A declaration that could be read a byte at a time is not in UTF-16, whatever it says.
        if (!encoding.find() || encoding.group(1).matches("(?i)utf-?16.*")) {
            return StandardCharsets.UTF_8;
        }
        try {
            return Charset.forName(encoding.group(1));
        } catch (IllegalArgumentException unknown) {
            throw new SourceException(file, 1, encoding.group(), 0, "this encoding is unknown; save the file as UTF-8");
        }
    }
}
