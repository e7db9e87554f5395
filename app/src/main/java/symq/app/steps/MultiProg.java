package symq.app.steps;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Failure;
import symq.model.text.Names;

/** The file of {@code --multi-prog}, in which a line has some tasks and the command for them. Pure. */
record MultiProg(String file, List<Line> lines) {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    /** @param ranges none for {@code *} */
    record Line(int number, List<Range> ranges, String command) {}

    record Range(int first, int last) {}

    static MultiProg read(String file, String text) {
        var lines = new ArrayList<Line>();
        int number = 0;
        for (String line : text.replaceAll("\\\\\r?\n", "").lines().toList()) {
            number++;
            if (line.isBlank() || line.strip().startsWith("#")) {
                continue;
            }
            String[] parts = line.strip().split("\\s+", 2);
            if (parts.length < 2) {
                throw invalid(file, number, "expected tasks and a command, as in: 0-3 work %t");
            }
            lines.add(new Line(number, ranges(parts[0], file, number), parts[1]));
        }
        return new MultiProg(file, lines);
    }

    /** One more than the highest that it names. */
    Optional<Integer> tasks() {
        return lines.stream()
                .flatMap(line -> line.ranges().stream())
                .map(range -> range.last() + 1)
                .max(Integer::compare);
    }

    /** By rank. The first line that names a task counts. */
    List<List<String>> commands(int tasks, List<String> moreWords) {
        for (Line line : lines) {
            line.ranges().stream()
                    .filter(range -> range.last() >= tasks)
                    .findFirst()
                    .ifPresent(range -> {
                        throw Failure.ofAll(List.of(
                                new Failure(Failure.GENERAL, "Invalid task id, " + range.last() + " >= ntasks"),
                                invalid(file, line.number(), "the step has " + tasks + " tasks")));
                    });
        }
        var commands = new ArrayList<List<String>>();
        for (int rank = 0; rank < tasks; rank++) {
            commands.add(
                    Stream.concat(command(rank).stream(), moreWords.stream()).toList());
        }
        return commands;
    }

    private List<String> command(int rank) {
        for (Line line : lines) {
            int offset = 0;
            for (Range range : line.ranges().isEmpty() ? List.of(new Range(0, rank)) : line.ranges()) {
                if (rank >= range.first() && rank <= range.last()) {
                    return words(line.command(), rank, offset + rank - range.first());
                }
                offset += range.last() - range.first() + 1;
            }
        }
        throw new Failure(
                Failure.GENERAL,
                "Configuration file %s invalid, no record for task id %d".formatted(Names.brief(file), rank));
    }

    /** Single quotes and backslashes keep what they cover as it is. */
    private static List<String> words(String command, int rank, int offset) {
        var words = new ArrayList<StringBuilder>();
        boolean quoted = false;
        boolean inWord = false;
        for (int at = 0; at < command.length(); at++) {
            char character = command.charAt(at);
            if (!quoted && Character.isWhitespace(character)) {
                inWord = false;
                continue;
            }
            if (!inWord) {
                words.add(new StringBuilder());
                inWord = true;
            }
            if (character == '\'') {
                quoted = !quoted;
            } else if (!quoted && character == '\\' && at + 1 < command.length()) {
                words.getLast().append(command.charAt(++at));
            } else if (!quoted && (command.startsWith("%t", at) || command.startsWith("%o", at))) {
                words.getLast().append(command.charAt(++at) == 't' ? rank : offset);
            } else {
                words.getLast().append(character);
            }
        }
        return words.stream().map(StringBuilder::toString).toList();
    }

    private static List<Range> ranges(String text, String file, int number) {
        var ranges = new ArrayList<Range>();
        for (String item : text.equals("*") ? new String[0] : text.split(",", -1)) {
            Matcher range = RANGE.matcher(item);
            int first = range.matches() ? Integer.parseInt(range.group(1)) : -1;
            int last = first < 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first < 0 || last < first) {
                throw invalid(file, number, "expected tasks such as 0, 1-3,7 or *");
            }
            ranges.add(new Range(first, last));
        }
        return ranges;
    }

    private static Failure invalid(String file, int line, String why) {
        return new Failure(
                Failure.GENERAL,
                "Line %d of configuration file %s invalid: %s".formatted(line, Names.brief(file), why));
    }
}
