package symq.runfile;

import symq.model.text.OsText;
import symq.model.text.Sizes;
import symq.model.text.TextFile;

/** A user's file as text with plain line ends. Bytes that are not UTF-8 are kept, as {@link OsText} keeps them. */
record SourceText(String name, String text) {
    /** The no-break spaces of CP1251 and KOI8-R. */
    private static final String LEGACY_BLANKS = OsText.decode(new byte[] {(byte) 0xA0, (byte) 0x9A});

    static SourceText of(String name, byte[] bytes, int mostBytes) {
        if (bytes.length > mostBytes) {
            throw new SourceException(name, "it is larger than the limit of " + Sizes.format(mostBytes));
        }
        String text = TextFile.verbatim(bytes);
        if (text.indexOf('\0') >= 0) {
            throw new SourceException(name, "it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text");
        }
        return new SourceText(name, text.replaceAll("\r{1,3}\n|\r", "\n"));
    }

    static boolean isBlank(int point) {
        return Character.isWhitespace(point)
                || Character.isSpaceChar(point)
                || point == '\uFEFF'
                || point == '\u200B'
                || (point > Character.MAX_VALUE && LEGACY_BLANKS.indexOf(point) >= 0);
    }

    /** Where the line that holds the offset ends. */
    int lineEnd(int offset) {
        int newline = text.indexOf('\n', offset);
        return newline < 0 ? text.length() : newline;
    }

    int skipBlanks(int from, int end) {
        int at = from;
        while (at < end && isBlank(text.codePointAt(at))) {
            at = text.offsetByCodePoints(at, 1);
        }
        return at;
    }

    /** Where the blanks begin that end this stretch. */
    int skipBlanksBack(int from, int end) {
        int at = end;
        while (at > from && isBlank(text.codePointBefore(at))) {
            at = text.offsetByCodePoints(at, -1);
        }
        return at;
    }

    /** Where the backslash is that ends the line holding the offset, or -1. */
    int finalBackslash(int offset) {
        int last = skipBlanksBack(offset, lineEnd(offset));
        return last > offset && text.charAt(last - 1) == '\\' ? last - 1 : -1;
    }

    SourceException fault(int offset, String problem) {
        return SourceException.at(name, text, offset, problem);
    }
}
