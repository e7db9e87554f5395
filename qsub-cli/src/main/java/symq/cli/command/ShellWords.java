package symq.cli.command;

import java.util.ArrayList;
import java.util.List;

/** Splits text into words as a shell would, without expanding anything, and forgiving what word processors do. */
public final class ShellWords {
    /** Stands in a word for a comma that was quoted or escaped so as not to separate variables. */
    public static final String LITERAL_COMMA = "\0";

    private static final String DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212";
    private static final String CURLY_DOUBLE = "\u201C\u201D\u201E";
    private static final String CURLY_SINGLE = "\u2018\u2019";
    private static final String NO_QUOTE = "";

    private final boolean directive;
    private final List<String> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private boolean inWord;
    /** The characters that would close the open quote. */
    private String closers = NO_QUOTE;

    private boolean quoteIsValue;

    private ShellWords(boolean directive) {
        this.directive = directive;
    }

    public static ShellWords ofDirective() {
        return new ShellWords(true);
    }

    /** With no comments, continuation or forgiveness. */
    public static List<String> split(String text) {
        var plain = new ShellWords(false);
        plain.read(text);
        return plain.finish();
    }

    public static boolean isBlank(char character) {
        return Character.isWhitespace(character)
                || Character.isSpaceChar(character)
                || character == '\uFEFF'
                || character == '\u200B';
    }

    public static boolean isDash(char character) {
        return character == '-' || DASHES.indexOf(character) >= 0;
    }

    public static int skipBlanks(String text, int from) {
        int at = from;
        while (at < text.length() && isBlank(text.charAt(at))) {
            at++;
        }
        return at;
    }

    /** Returns whether a final backslash asks for the next line. */
    public boolean read(String line) {
        for (int at = 0; at < line.length(); at++) {
            char next = line.charAt(at);
            if (next == '\\' && directive && skipBlanks(line, at + 1) == line.length()) {
                return true;
            } else if (next == '\\' && at + 1 < line.length() && escapes(line.charAt(at + 1))) {
                append(line.charAt(++at), true);
            } else if (!closers.isEmpty()) {
                readQuoted(next);
            } else if (next == '#' && directive && !inWord) {
                break;
            } else {
                readUnquoted(next);
            }
        }
        return false;
    }

    /** @throws Failure if a quote is still open */
    public List<String> finish() {
        if (!closers.isEmpty()) {
            throw new Failure(Failure.USAGE, "a quote is not closed");
        }
        endWord();
        return words;
    }

    private boolean escapes(char next) {
        return closers.isEmpty() || (closers.equals("\"") && (next == '"' || next == '\\'));
    }

    private void readQuoted(char next) {
        if (closers.indexOf(next) >= 0) {
            closers = NO_QUOTE;
        } else {
            append(next, quoteIsValue);
        }
    }

    private void readUnquoted(char next) {
        if (isBlank(next)) {
            endWord();
        } else if (next == '"' || next == '\'') {
            openQuote(String.valueOf(next));
        } else if (directive && CURLY_DOUBLE.indexOf(next) >= 0) {
            openQuote(CURLY_DOUBLE + '"');
        } else if (directive && next == CURLY_SINGLE.charAt(0)) {
            openQuote(CURLY_SINGLE + "'");
        } else {
            append(directive && !inWord && isDash(next) ? '-' : next, false);
        }
    }

    private void openQuote(String closedBy) {
        closers = closedBy;
        quoteIsValue = !word.isEmpty() && word.charAt(word.length() - 1) == '=';
        inWord = true;
    }

    private void append(char character, boolean literal) {
        word.append(character == ',' && literal && directive ? LITERAL_COMMA.charAt(0) : character);
        inWord = true;
    }

    private void endWord() {
        if (inWord) {
            words.add(word.toString());
            word.setLength(0);
            inWord = false;
        }
    }
}
