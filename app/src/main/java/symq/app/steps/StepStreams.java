package symq.app.steps;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Digits;
import symq.cli.command.Setting;
import symq.cli.slurm.SlurmValues;
import symq.model.Limits;
import symq.model.host.Task;
import symq.model.text.OsText;

/**
 * Where a step's streams go. A file that is named for a task or a host is opened there, and any other by {@code srun}. Pure.
 *
 * @param stdin as typed, like the other two: {@code all}, {@code none}, a task's number, or a file's pattern
 */
record StepStreams(
        String stdin,
        String stdout,
        String stderr,
        boolean append,
        boolean labels,
        boolean unbuffered,
        boolean terminal) {
    private static final String ALL = "all";
    private static final Pattern SYMBOL = Pattern.compile("%(\\d{0,9})([%AajJNnstux])");
    private static final int WIDEST_NUMBER = 10;
    private static final Task.File NOTHING = new Task.File("/dev/null", false);

    /**
     * What the patterns of one step are filled with.
     *
     * @param values by symbol; those for tasks and hosts are added for each task
     */
    record Names(String directory, Map<Character, Object> values) {}

    /** @param node the place of its host among the step's */
    record Seat(int rank, int node, String host, int tasksOnHost) {}

    static StepStreams read(SrunOptions options, boolean terminal) {
        String out = options.setting("--output").map(StepStreams::checked).orElse(terminal ? "0" : ALL);
        return new StepStreams(
                options.setting("--input").map(StepStreams::checked).orElse(terminal ? "0" : ALL),
                out,
                options.setting("--error").map(StepStreams::checked).orElse(out),
                options.setting("--open-mode").map(SlurmValues::appends).orElse(false),
                options.has("--label") && !terminal,
                options.has("--unbuffered") || terminal,
                terminal);
    }

    StepStreams appending() {
        return new StepStreams(stdin, stdout, stderr, true, labels, unbuffered, terminal);
    }

    /** The file that {@code srun} itself opens for this stream, if any. */
    static Optional<String> ownFile(String target, Names names, int tasks) {
        return isFile(target, tasks) && !mentions(target, "tnN")
                ? Optional.of(path(target, names, Map.of()))
                : Optional.empty();
    }

    /** Whether {@code srun} passes input on to this task. */
    boolean feeds(Seat seat, Names names, int tasks) {
        return file(stdin, seat, names, tasks) == null;
    }

    Task.Streams of(Seat seat, Names names, int tasks) {
        int width = Integer.toString(tasks - 1).length();
        String label = labels ? ("%" + width + "d: ").formatted(seat.rank()) : tasks > 1 && !unbuffered ? "" : null;
        return new Task.Streams(
                file(stdin, seat, names, tasks),
                file(stdout, seat, names, tasks),
                file(stderr, seat, names, tasks),
                append,
                label,
                terminal && seat.rank() == 0);
    }

    private static Task.@Nullable File file(String target, Seat seat, Names names, int tasks) {
        if (!isFile(target, tasks)) {
            boolean passes = target.equalsIgnoreCase(ALL)
                    || Digits.between(target, seat.rank(), seat.rank()).isPresent();
            return passes ? null : NOTHING;
        }
        if (!mentions(target, "tnN")) {
            return null;
        }
        return new Task.File(
                path(target, names, Map.of('t', seat.rank(), 'n', seat.node(), 'N', seat.host())),
                !mentions(target, "t") && seat.tasksOnHost() > 1);
    }

    private static boolean isFile(String target, int tasks) {
        return !target.matches("(?i)all|none")
                && !target.equals(NOTHING.path())
                && Digits.between(target, 0, tasks - 1).isEmpty();
    }

    private static boolean mentions(String pattern, String symbols) {
        return !pattern.contains("\\")
                && SYMBOL.matcher(pattern).results().anyMatch(found -> symbols.contains(found.group(2)));
    }

    /** A backslash anywhere turns the symbols off. An unknown one stays as it is. */
    private static String path(String pattern, Names names, Map<Character, Object> own) {
        String path = pattern.contains("\\")
                ? pattern.replace("\\", "")
                : SYMBOL.matcher(pattern).replaceAll(found -> {
                    char symbol = found.group(2).charAt(0);
                    Object value = own.getOrDefault(symbol, names.values().getOrDefault(symbol, "%"));
                    String text = value.toString();
                    int digits =
                            value instanceof Number ? text.length() : symbol == 'J' ? text.indexOf('.') : WIDEST_NUMBER;
                    int width =
                            found.group(1).isEmpty() ? 0 : Math.min(Integer.parseInt(found.group(1)), WIDEST_NUMBER);
                    return Matcher.quoteReplacement("0".repeat(Math.max(0, width - digits)) + text);
                });
        return path.startsWith("/") ? path : names.directory() + "/" + path;
    }

    private static String checked(Setting option) {
        if (option.value().isEmpty() || OsText.encode(option.value()).length > Limits.PATH_BYTES) {
            throw option.illegal("expected a file's name, of at most " + Limits.PATH_BYTES + " bytes");
        }
        return option.value();
    }
}
