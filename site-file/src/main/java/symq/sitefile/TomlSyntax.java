package symq.sitefile;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.tomlj.Toml;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseOptions;
import org.tomlj.TomlParseResult;
import symq.model.text.TextFile;

/** Reads TOML, and names the usual causes of a syntax error, which the parser's own words do not. */
final class TomlSyntax {
    private static final int DEEPEST_NESTING = 16;
    private static final int FIRST_TRIAL_CHARS = 2048;
    private static final int GROWTH = 4;
    /** More than a cut could cause, on however few lines. */
    private static final int HOPELESS_ERRORS = 1000;

    private static final Pattern CURLY_QUOTE = Pattern.compile("[\\p{Pi}\\p{Pf}\\x{201A}\\x{201E}]");
    private static final Pattern ODD_SPACE = Pattern.compile("[\\p{Z}\\p{Cf}&&[^ ]]");
    private static final Pattern UNQUOTED = Pattern.compile("([\\w-]+)\\s*=\\s*([^\"'\\[{\\s][^\"']*)");
    private static final Pattern UNQUOTED_LIST = Pattern.compile("[\\w-]+\\s*=\\s*\\[\\s*\\p{L}.*");
    private static final Pattern NO_EQUALS = Pattern.compile("([\\w-]+)\\s*:.*");
    private static final Pattern EARLIER_LINE = Pattern.compile("(?<=line )\\d{1,9}(?=, column \\d+\\)?$)");

    private TomlSyntax() {}

    static Table parse(byte[] content, Problems problems) {
        Optional<String> file = TextFile.decode(content).filter(text -> text.indexOf('\0') < 0);
        if (file.isEmpty()) {
            problems.add(
                    1,
                    "this is not a text file, or is UTF-16 with no byte order mark",
                    "save it as plain text in UTF-8");
            problems.throwIfAny();
        }
        // Files joined with cat keep their marks, and DOS ends one with Ctrl-Z.
        var source = new CompactToml(file.orElseThrow().replaceAll("(?m)^\\uFEFF|\\x1A\\z", ""));
        String text = source.text();
        // The parser cannot be told to stop, and errors are slow, so it first tries ever longer beginnings.
        for (int length = FIRST_TRIAL_CHARS; length <= text.length() / GROWTH; length *= GROWTH) {
            String beginning = text.substring(0, length);
            // The cut itself makes errors on the last line.
            long lines = beginning.lines().count();
            List<TomlParseError> errors = read(beginning).errors();
            List<TomlParseError> sure = errors.stream()
                    .filter(error ->
                            errors.size() > HOPELESS_ERRORS || error.position().line() < lines)
                    .toList();
            if (errors.size() > HOPELESS_ERRORS || firstOfEachLine(sure).size() > Problems.SHOWN) {
                refuse(source, sure, problems);
            }
        }
        TomlParseResult toml = read(text);
        if (toml.hasErrors()) {
            refuse(source, toml.errors(), problems);
        }
        return new Table(toml, source, 1, problems);
    }

    private static TomlParseResult read(String text) {
        return Toml.parse(text, TomlParseOptions.sourceless().withMaxNestingDepth(DEEPEST_NESTING));
    }

    private static SortedMap<Integer, TomlParseError> firstOfEachLine(List<TomlParseError> errors) {
        var byLine = new TreeMap<Integer, TomlParseError>();
        errors.forEach(error -> byLine.putIfAbsent(error.position().line(), error));
        return byLine;
    }

    private static void refuse(CompactToml source, List<TomlParseError> errors, Problems problems) {
        List<String> lines = source.text().lines().toList();
        Set<Integer> reported = new HashSet<>();
        for (TomlParseError error : firstOfEachLine(errors).values()) {
            int line = Math.clamp(error.position().line(), 1, Math.max(1, lines.size()));
            if (problems.hasRoom() && reported.add(line)) {
                String complaint = EARLIER_LINE
                        .matcher(String.valueOf(error.getMessage()))
                        .replaceFirst(earlier -> String.valueOf(source.fileLine(Integer.parseInt(earlier.group()))));
                explain(source.fileLine(line), lines.get(line - 1), complaint, problems);
            }
        }
        problems.throwIfAny();
    }

    private static void explain(int line, String source, String complaint, Problems problems) {
        String code = source.split("#", 2)[0].strip();
        Matcher unquoted = UNQUOTED.matcher(code);
        Matcher oddSpace = ODD_SPACE.matcher(code);
        Matcher noEquals = NO_EQUALS.matcher(code);
        if (complaint.contains("previously defined")) {
            problems.add(
                    line, complaint, "give each key and each [queue.NAME] once, and start each field with [[field]]");
        } else if (CURLY_QUOTE.matcher(code).find()) {
            problems.add(line, "curly quotes", "use straight ones, as in name = \"lab\"");
        } else if (oddSpace.find()) {
            problems.add(line, "the invisible character " + oddSpace.group(), "delete it, or type a plain space");
        } else if (code.indexOf(TextFile.UNREADABLE) >= 0) {
            problems.add(line, "bytes that are not UTF-8 outside a comment", "save the file as UTF-8");
        } else if (unquoted.matches()) {
            explainUnquoted(line, unquoted.group(1), unquoted.group(2), problems);
        } else if (UNQUOTED_LIST.matcher(code).matches()) {
            problems.add(line, "the names in the list are not quoted", "write them as in [\"a\", \"b\"]");
        } else if (noEquals.matches()) {
            problems.add(line, "':' after a key", "write " + noEquals.group(1) + " = VALUE");
        } else {
            problems.add(line, "not valid TOML (" + complaint + ")", "write key = \"value\", a [table] or a # comment");
        }
    }

    private static void explainUnquoted(int line, String key, String value, Problems problems) {
        String lower = value.toLowerCase(Locale.ROOT);
        if (Set.of("true", "false", "yes", "no", "on", "off").contains(lower)) {
            problems.add(line, value + " is not a TOML value", "write true or false, in lower case");
        } else if (value.matches("[-+]?\\d[\\d,. ]*")) {
            problems.add(line, value + " is not a TOML number", "write it with no commas, spaces or leading zeros");
        } else {
            problems.add(
                    line, "the value of " + key + " is not quoted", "write " + key + " = " + Problems.quote(value));
        }
    }
}
