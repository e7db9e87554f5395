package symq.runfile;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the preprocessor's lines in C, C++ and CUDA, outside comments, strings and {@code #if 0}. */
final class CSource {
    private static final Pattern RAW_STRING = Pattern.compile("(?:u8|[uUL])?R\"([^ ()\\\\\n]{0,16})\\(");
    private static final Pattern CONDITIONAL = Pattern.compile("# *(if|ifdef|ifndef|else|elif|endif)\\b *(.*)");

    private final SourceText source;
    private final String text;
    private int at;

    private CSource(SourceText source) {
        this.source = source;
        this.text = source.text();
    }

    static List<LogicalLine> directives(SourceText source) {
        var reader = new CSource(source);
        var lines = new ArrayList<LogicalLine>();
        while (reader.at < reader.text.length()) {
            reader.readLine().ifPresent(lines::add);
        }
        return enabled(lines);
    }

    /** Other conditions depend on the compiler's flags, so both of their branches count. */
    static List<LogicalLine> enabled(List<LogicalLine> directives) {
        var kept = new ArrayList<LogicalLine>();
        int disabledDepth = 0;
        for (LogicalLine line : directives) {
            Matcher conditional = CONDITIONAL.matcher(line.text().strip());
            if (!conditional.matches()) {
                if (disabledDepth == 0) {
                    kept.add(line);
                }
            } else if (conditional.group(1).startsWith("if")) {
                boolean never = conditional.group(1).equals("if")
                        && conditional.group(2).equals("0");
                disabledDepth += disabledDepth > 0 || never ? 1 : 0;
            } else if (disabledDepth == 1
                    || (disabledDepth > 1 && conditional.group(1).equals("endif"))) {
                disabledDepth--;
            }
        }
        return kept;
    }

    private Optional<LogicalLine> readLine() {
        LogicalLine directive = null;
        boolean begun = false;
        while (peek() != '\n') {
            int start = at;
            if (skipComment()) {
                if (directive != null) {
                    directive.add(' ', start);
                }
                continue;
            }
            if (!begun && peek() == '#') {
                directive = new LogicalLine(source);
            }
            begun |= !SourceText.isBlank(text.codePointAt(at));
            if (peek() == '"' || peek() == '\'') {
                skipLiteral();
            } else if (directive == null && Character.isJavaIdentifierPart(peek())) {
                skipWord();
            } else {
                at = text.offsetByCodePoints(at, 1);
            }
            if (directive != null) {
                directive.addRange(start, Math.min(at, text.length()));
            }
        }
        at++;
        return Optional.ofNullable(directive);
    }

    /** The next character, past any line splices. The end of the file reads as the end of a line. */
    private char peek() {
        while (at < text.length() && text.charAt(at) == '\\') {
            int next = at + 1;
            while (next < text.length() && (text.charAt(next) == ' ' || text.charAt(next) == '\t')) {
                next++;
            }
            if (next < text.length() && text.charAt(next) != '\n') {
                break;
            }
            at = next + 1;
        }
        return at < text.length() ? text.charAt(at) : '\n';
    }

    private boolean take(char wanted) {
        boolean found = peek() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private boolean skipComment() {
        int start = at;
        if (!take('/')) {
            return false;
        }
        if (take('/')) {
            while (peek() != '\n') {
                at++;
            }
            return true;
        }
        if (!take('*')) {
            at = start;
            return false;
        }
        while (at < text.length()) {
            if (!take('*')) {
                at++;
            } else if (take('/')) {
                return true;
            }
        }
        throw source.fault(start, "this comment is never closed");
    }

    /** One that is not closed ends with its line, like an apostrophe in prose under {@code #if 0}. */
    private void skipLiteral() {
        char quote = text.charAt(at++);
        while (peek() != '\n' && !take(quote)) {
            if (!take('\\') || peek() != '\n') {
                at++;
            }
        }
    }

    /** A name, a raw string, or a number, in which an apostrophe only separates digits. */
    private void skipWord() {
        if ("uULR".indexOf(peek()) >= 0) {
            Matcher raw = RAW_STRING.matcher(text).region(at, text.length());
            if (raw.lookingAt()) {
                String closer = ")" + raw.group(1) + "\"";
                int end = text.indexOf(closer, raw.end());
                at = end < 0 ? text.length() : end + closer.length();
                return;
            }
        }
        boolean number = Character.isDigit(peek());
        while (Character.isJavaIdentifierPart(peek()) || (number && peek() == '\'')) {
            at++;
        }
    }
}
