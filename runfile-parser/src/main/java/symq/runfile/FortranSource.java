package symq.runfile;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the preprocessor's lines in Fortran. A comment or a string never starts with {@code #}, with two exceptions. */
final class FortranSource {
    /** In fixed form, any mark in this column continues the statement above. */
    private static final int CONTINUATION_COLUMN = 5;

    /** A directive has said whose it is by then. Asking again at each of its lines would take quadratic time. */
    private static final int NAMED_WITHIN_CHARS = 1000;

    private static final char NO_QUOTE = ' ';

    private final SourceText source;
    private final String text;
    private final boolean fixedForm;
    private int at;

    /** Of a string that the last line of free form left open with {@code &}. */
    private char openQuote = NO_QUOTE;

    private FortranSource(SourceText source, boolean fixedForm) {
        this.source = source;
        this.text = source.text();
        this.fixedForm = fixedForm;
    }

    static List<LogicalLine> directives(SourceText source, boolean fixedForm) {
        var reader = new FortranSource(source, fixedForm);
        var lines = new ArrayList<LogicalLine>();
        while (reader.at < reader.text.length()) {
            reader.readLine().ifPresent(lines::add);
        }
        return CSource.enabled(lines);
    }

    private Optional<LogicalLine> readLine() {
        int end = source.lineEnd(at);
        int first = source.skipBlanks(at, end);
        boolean continues = fixedForm ? isContinuation() : openQuote != NO_QUOTE;
        if (!continues && text.startsWith("#", first)) {
            return Optional.of(readDirective(first));
        }
        if (!fixedForm && first < end && text.charAt(first) != '!') {
            followQuotes(text.substring(first, source.skipBlanksBack(first, end)));
        }
        at = end + 1;
        return Optional.empty();
    }

    private boolean isContinuation() {
        int mark = at + CONTINUATION_COLUMN;
        return text.startsWith(" ".repeat(CONTINUATION_COLUMN), at)
                && mark < text.length()
                && " 0\t\n".indexOf(text.charAt(mark)) < 0;
    }

    private void followQuotes(String line) {
        for (int i = 0; i < line.length() && (openQuote != NO_QUOTE || line.charAt(i) != '!'); i++) {
            char next = line.charAt(i);
            if (openQuote == NO_QUOTE && (next == '"' || next == '\'')) {
                openQuote = next;
            } else if (next == openQuote) {
                openQuote = NO_QUOTE;
            }
        }
        if (!line.endsWith("&")) {
            openQuote = NO_QUOTE;
        }
    }

    /** It goes on after a final backslash, as for the preprocessor, or in either of Fortran's own ways. */
    private LogicalLine readDirective(int first) {
        var line = new LogicalLine(source);
        int from = first;
        boolean ours = false;
        while (true) {
            int end = source.lineEnd(from);
            int comment = text.indexOf('!', from, end);
            String code = text.substring(from, source.skipBlanksBack(from, comment < 0 ? end : comment));
            boolean marked = code.endsWith("\\") || code.endsWith("&");
            line.addRange(from, from + code.length() - (marked ? 1 : 0));
            ours |= from - first < NAMED_WITHIN_CHARS && Pragmas.isOurs(line);
            at = end + 1;
            if (at >= text.length()) {
                return line;
            }
            if (fixedForm && !code.endsWith("\\") && isContinuation() && ours) {
                from = at + CONTINUATION_COLUMN + 1;
            } else if (marked) {
                int next = source.skipBlanks(at, source.lineEnd(at));
                from = text.startsWith("&", next) ? next + 1 : at;
            } else {
                return line;
            }
        }
    }
}
