package symq.runfile;

import symq.model.text.OsText;

/** A fault in a user's file. Its message, of several lines, is fit for a terminal. */
public final class SourceException extends RuntimeException {
    private static final int SHOWN_CHARS = 100;

    /** For a fault of the whole file. */
    public SourceException(String file, String problem) {
        super(OsText.printable(file + ": " + problem));
    }

    /**
     * @param line from 1
     * @param column where in {@code text} the caret goes, from 0
     */
    public SourceException(String file, int line, String text, int column, String problem) {
        super(OsText.printable(file + ":" + line + ": " + problem) + "\n" + excerpt(text, column));
    }

    /** For a fault at an offset in a file's text, whose lines end in plain newlines. */
    public static SourceException at(String file, String text, int offset, String problem) {
        int start = text.lastIndexOf('\n', offset - 1) + 1;
        int end = text.indexOf('\n', start);
        int line =
                1 + (int) text.chars().limit(start).filter(each -> each == '\n').count();
        return new SourceException(
                file, line, text.substring(start, end < 0 ? text.length() : end), offset - start, problem);
    }

    private static String excerpt(String text, int column) {
        int caret = Math.clamp(column, 0, text.length());
        int from = Math.max(0, caret - SHOWN_CHARS / 2);
        String before = (from > 0 ? "..." : "") + shown(text.substring(from, caret));
        String after = shown(text.substring(caret, Math.min(text.length(), from + SHOWN_CHARS)));
        return "    " + before + after + "\n    " + " ".repeat(before.codePointCount(0, before.length())) + "^";
    }

    private static String shown(String text) {
        return OsText.printable(text.replace('\t', ' '));
    }
}
