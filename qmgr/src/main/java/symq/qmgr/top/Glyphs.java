package symq.qmgr.top;

import java.util.ArrayList;
import java.util.List;
import org.jline.utils.WCWidth;
import symq.model.text.OsText;

/** Makes any text safe for a screen, and says how many columns it takes. */
final class Glyphs {
    private Glyphs() {}

    /** Terminals disagree on the width of joined emoji, and some marks reorder a line: those become {@code ?}. */
    static String plain(String text, boolean unicode) {
        String printable = OsText.printable(text);
        var shown = new StringBuilder(printable.length());
        for (int point : printable.codePoints().toArray()) {
            if (point <= '~') {
                shown.append((char) point);
            } else if (!unicode || isUnruly(point) || (shown.isEmpty() && width(point) == 0)) {
                shown.append('?');
            } else {
                shown.appendCodePoint(point);
            }
        }
        return shown.toString();
    }

    static int width(String plain) {
        int columns = 0;
        for (int at = 0; at < plain.length(); at = plain.offsetByCodePoints(at, 1)) {
            columns += width(plain.codePointAt(at));
        }
        return columns;
    }

    /** The longest start of plain text that takes at most so many columns. */
    static String head(String plain, int columns) {
        int end = 0;
        for (int used = 0; end < plain.length(); end = plain.offsetByCodePoints(end, 1)) {
            used += width(plain.codePointAt(end));
            if (used > columns) {
                break;
            }
        }
        return plain.substring(0, end);
    }

    /** Breaks plain text into at least one line, at blanks where it can. */
    static List<String> wrap(String plain, int columns) {
        var lines = new ArrayList<String>();
        String rest = plain;
        do {
            String line = head(rest, Math.max(2, columns));
            int blank = line.length() < rest.length() ? rest.lastIndexOf(' ', line.length()) : -1;
            lines.add(blank > 0 ? rest.substring(0, blank) : line);
            rest = rest.substring(blank > 0 ? blank + 1 : line.length());
        } while (!rest.isEmpty());
        return lines;
    }

    private static int width(int point) {
        if (point <= '~') {
            return 1;
        }
        int type = Character.getType(point);
        if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK) {
            return 0;
        }
        return Character.isEmojiPresentation(point) ? 2 : Character.isEmoji(point) ? 1 : WCWidth.wcwidth(point);
    }

    private static boolean isUnruly(int point) {
        return switch (Character.getType(point)) {
            case Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR,
                    Character.SURROGATE,
                    Character.UNASSIGNED -> true;
            default -> Character.isEmojiComponent(point);
        };
    }
}
