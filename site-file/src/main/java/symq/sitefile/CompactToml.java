package symq.sitefile;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * TOML without its blank lines and lines of comment. The parser's time grows with the cube of the length of a run of
 * those, so that a few hundred hosts that are commented out would take it minutes.
 */
final class CompactToml {
    /** A comment with a control character in it stays, for the parser to refuse. */
    private static final Pattern EMPTY_LINE =
            Pattern.compile("[ \\t]*+(?:#[^\\x00-\\x08\\x0A-\\x1F\\x7F]*+)?(?:\\n|\\z)");

    /** A line, and the further lines that its strings reach into. A string need not be closed. */
    private static final Pattern LINE_WITH_STRINGS = Pattern.compile("""
            (?: [^"'\\#\\n]++
              | "{3} (?: [^"\\\\]++ | \\\\. | "(?!"") )*+ "{0,5}+
              | '{3} (?: [^']++ | '(?!'') )*+ '{0,5}+
              | " (?: [^"\\\\\\n]++ | \\\\[^\\n] )*+ "?+
              | ' [^'\\n]*+ '?+
              | \\# [^\\n]*+
            )*+ \\n?
            """, Pattern.COMMENTS | Pattern.DOTALL);

    private final String text;
    private final int[] fileLines;

    CompactToml(String file) {
        var kept = new StringBuilder();
        IntStream.Builder numbers = IntStream.builder();
        Matcher empty = EMPTY_LINE.matcher(file);
        Matcher content = LINE_WITH_STRINGS.matcher(file);
        int line = 1;
        int at = 0;
        while (at < file.length()) {
            if (empty.region(at, file.length()).lookingAt()) {
                line++;
                at = empty.end();
            } else if (content.find(at)) {
                String lines = content.group();
                kept.append(lines);
                for (long left = lines.lines().count(); left > 0; left--) {
                    numbers.add(line++);
                }
                at = content.end();
            }
        }
        text = kept.toString();
        fileLines = numbers.build().toArray();
    }

    String text() {
        return text;
    }

    /** Where a line of {@link #text} is in the file. Both count from 1, and the end of the text is on its last line. */
    int fileLine(int line) {
        return fileLines.length == 0 ? 1 : fileLines[Math.clamp(line, 1, fileLines.length) - 1];
    }
}
