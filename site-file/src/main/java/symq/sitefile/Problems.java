package symq.sitefile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Collects what is wrong with a file, so that one run reports it all, or the first twenty. */
final class Problems {
    static final int SHOWN = 20;
    private static final int QUOTED_CHARS = 70;
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Z}&&[^ ]]");

    private record Problem(int line, String text) {}

    private final String fileName;
    private final List<Problem> found = new ArrayList<>();

    Problems(String fileName) {
        this.fileName = fileName;
    }

    static String quote(String text) {
        return '"' + (text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text) + '"';
    }

    void add(int line, String what, String fix) {
        add(line, what + "; " + fix);
    }

    void add(int line, String whatAndFix) {
        found.add(new Problem(line, whatAndFix));
    }

    boolean hasRoom() {
        return found.size() <= SHOWN;
    }

    boolean any() {
        return !found.isEmpty();
    }

    void throwIfAny() {
        if (any()) {
            String lines = found.stream()
                    .sorted(Comparator.comparingInt(Problem::line))
                    .limit(SHOWN)
                    .map(problem -> visible(fileName + ":" + problem.line() + ": " + problem.text()))
                    .collect(Collectors.joining("\n"));
            throw new SiteFileException(hasRoom() ? lines : lines + "\nand more problems; mend these first");
        }
    }

    /** The file's text reaches a terminal, and an invisible character is often the very fault. */
    private static String visible(String text) {
        return INVISIBLE
                .matcher(text)
                .replaceAll(match -> "<U+%04X>".formatted(match.group().codePointAt(0)));
    }
}
