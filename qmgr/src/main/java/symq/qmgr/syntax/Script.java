package symq.qmgr.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Cuts text into commands as PBS does: at line ends and semicolons, with # comments and a backslash to continue a line. */
public final class Script {
    private static final Pattern BARE = Pattern.compile("[\\p{L}\\p{N}_.:/+@-]*[\\p{L}\\p{N}_]");

    private final String text;
    private int at;
    private int line = 1;
    private boolean unclosed;

    private Script(String text) {
        this.text = text.replace("\r\n", "\n").replace('\r', '\n');
    }

    public static List<Statement> parse(String text) {
        var script = new Script(text);
        var statements = new ArrayList<Statement>();
        while (script.at < script.text.length()) {
            statements.add(script.statement());
        }
        statements.removeIf(statement -> statement.tokens().isEmpty());
        return statements;
    }

    /** Spelt so that it is read back as one word. */
    public static String quote(String word) {
        return BARE.matcher(word).matches() ? word : '"' + word.replace("\"", "\"'\"'\"") + '"';
    }

    private Statement statement() {
        int start = at;
        int end = at;
        int firstLine = line;
        var tokens = new ArrayList<Statement.Token>();
        unclosed = false;
        while (at < text.length()) {
            char next = text.charAt(at);
            if (next == '\n' || next == ';') {
                line += next == '\n' ? 1 : 0;
                at++;
                break;
            } else if (text.startsWith("\\\n", at)) {
                line++;
                at += 2;
            } else if (isSpace(next)) {
                at++;
            } else if (next == '#') {
                at = endOfLine();
            } else {
                boolean glued = at == end;
                int sign = signLength();
                at += sign;
                tokens.add(new Statement.Token(sign > 0 ? text.substring(at - sign, at) : word(), sign > 0, glued));
                end = at;
            }
        }
        return new Statement(
                firstLine, text.substring(start, end).replace("\\\n", " ").strip(), tokens, unclosed);
    }

    private String word() {
        var word = new StringBuilder();
        // PBS writes a limit as [u:PBS_GENERIC=5].
        boolean bracketed = text.charAt(at) == '[';
        while (at < text.length()) {
            char next = text.charAt(at);
            if (isSpace(next)
                    || next == ';'
                    || next == '#'
                    || text.startsWith("\\\n", at)
                    || (!bracketed && signLength() > 0)) {
                break;
            }
            at++;
            if (next == '"' || next == '\'') {
                while (at < text.length() && text.charAt(at) != next && text.charAt(at) != '\n') {
                    word.append(text.charAt(at++));
                }
                boolean closed = at < text.length() && text.charAt(at) == next;
                unclosed |= !closed;
                at += closed ? 1 : 0;
            } else {
                word.append(next);
                bracketed &= next != ']';
            }
        }
        return word.toString();
    }

    private int signLength() {
        char next = text.charAt(at);
        return next == ',' || next == '=' ? 1 : text.startsWith("+=", at) || text.startsWith("-=", at) ? 2 : 0;
    }

    private int endOfLine() {
        int end = text.indexOf('\n', at);
        return end < 0 ? text.length() : end;
    }

    private static boolean isSpace(char character) {
        return Character.isWhitespace(character) || Character.isSpaceChar(character);
    }
}
