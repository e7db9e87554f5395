package symq.runfile.application;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import symq.model.Limits;
import symq.model.text.Sizes;
import symq.model.text.TextFile;
import symq.runfile.SourceException;

/** A document's characters, with plain line ends and its declaration blanked, so that positions stay as they were. */
record XmlText(String file, String text) {

    private static final Pattern DECLARATION = Pattern.compile("\\s*+<\\?xml\\s[^>]*+>", Pattern.CASE_INSENSITIVE);

    static XmlText decode(String file, byte[] content) {
        if (content.length > Limits.APPLICATION_BYTES) {
            throw new SourceException(file, "it is larger than the limit of " + Sizes.format(Limits.APPLICATION_BYTES));
        }
        String text = TextFile.decode(content)
                .filter(read -> read.isBlank() || (read.indexOf('<') >= 0 && read.indexOf(0) < 0))
                .orElseThrow(() -> new SourceException(
                        file, "it is not XML, or " + TextFile.WRONG_ENCODING + "; save it as UTF-8"));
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
}
