package symq.cli.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Problems;
import symq.cli.command.Setting;
import symq.cli.command.ShellWords;
import symq.cli.command.Source;
import symq.model.job.Dialect;

/** Finds the directives at the top of a script, in whichever dialect it has them. */
public final class Directives {
    private static final int MOST_LINES = 10_000;
    private static final int LONGEST_CHARS = 1 << 20;
    /** The directives of LSF, Moab, Cobalt, OAR, Fujitsu's TCS and Flux. */
    private static final Pattern OF_OTHER_SYSTEM =
            Pattern.compile("^\\h*+(#(?:BSUB|MSUB|COBALT|OAR|PJM|FLUX:|flux:))\\h*+-", Pattern.MULTILINE);

    private final String script;
    private final String prefix;
    private final Dialect dialect;
    private final List<Setting> settings = new ArrayList<>();
    private final Problems problems = new Problems();
    /** The lines read so far, as the shell is to see them. */
    private final StringBuilder header = new StringBuilder();

    private int position;
    private int lineNumber;
    private int directiveLines;

    /** @param script what is to be run */
    public record Found(List<Setting> settings, String script, Dialect dialect) {}

    private Directives(String script, String prefix) {
        this.script = script;
        this.prefix = prefix;
        dialect = Stream.of(Dialect.values())
                .filter(known -> prefixOf(known).equals(prefix))
                .findFirst()
                .orElse(Dialect.PBS);
    }

    /** An empty prefix finds none. PBS's own also finds another dialect's, if the script has none of its own. */
    public static Found scan(String script, String prefix, Consumer<String> warn, Problems problems) {
        if (prefix.isEmpty()) {
            return new Found(List.of(), script, Dialect.PBS);
        }
        var scan = new Directives(script, prefix.equals(prefixOf(Dialect.PBS)) ? prefixIn(script, warn) : prefix);
        scan.readHeader();
        if (scan.dialect == Dialect.GRID_ENGINE) {
            scan.readBody();
        }
        var found = new Found(scan.settings, scan.header + script.substring(scan.position), scan.dialect);
        scan.reportTo(problems);
        scan.warnOfOtherSystems(warn);
        scan.warnOfIgnored(warn);
        return found;
    }

    /** PBS's if the header has it, else whichever comes first there, else Grid Engine's if the body has it. */
    private static String prefixIn(String script, Consumer<String> warn) {
        List<Directives> readers = Stream.of(Dialect.values())
                .map(known -> new Directives(script, prefixOf(known)))
                .toList();
        List<String> seen = new ArrayList<>();
        boolean bodyMayCount = script.contains("\n" + prefixOf(Dialect.GRID_ENGINE));
        boolean inHeader = true;
        for (var lines = new Directives(script, ""); lines.position < script.length(); ) {
            String line = lines.nextLine();
            inHeader &= isCommentOrBlank(line);
            if (!inHeader && (!seen.isEmpty() || !bodyMayCount)) {
                break;
            }
            // There may be millions of lines, and each dialect's prefix is a '#' and more.
            if (line.length() < 2 || line.indexOf('#') < 0) {
                continue;
            }
            for (Directives reader : readers) {
                if ((inHeader ? reader.showsDialect(line) : reader.countsInBody(line))
                        && !seen.contains(reader.prefix)) {
                    seen.add(reader.prefix);
                }
            }
        }
        String pbs = prefixOf(Dialect.PBS);
        String chosen = seen.isEmpty() || seen.contains(pbs) ? pbs : seen.getFirst();
        seen.stream()
                .filter(other -> !other.equals(chosen))
                .forEach(other ->
                        warn.accept("the " + other + " lines are ignored; only " + chosen + " lines are read"));
        return chosen;
    }

    /** Whether the header has directives of one dialect, and none of another. */
    public static boolean hasOnly(Dialect one, Dialect other, String script) {
        return new Directives(script, prefixOf(one)).headerShowsDialect()
                && !new Directives(script, prefixOf(other)).headerShowsDialect();
    }

    private boolean headerShowsDialect() {
        while (position < script.length()) {
            String line = nextLine();
            if (showsDialect(line) || !isCommentOrBlank(line)) {
                return showsDialect(line);
            }
        }
        return false;
    }

    /** For a run file, whose lines have no order of execution. */
    public static List<Setting> onAnyLine(String text, String prefix, Problems problems) {
        var scan = new Directives(text, prefix);
        while (!prefix.isEmpty() && scan.position < text.length()) {
            scan.readHeader();
            scan.nextLine();
        }
        scan.reportTo(problems);
        return scan.settings;
    }

    private void reportTo(Problems others) {
        if (problems.any()) {
            others.add(problems.failure());
        }
    }

    public static String prefix(Caller caller, Arguments arguments) {
        return arguments.value("-C").orElseGet(() -> caller.environment().getOrDefault("PBS_DPREFIX", "#PBS"));
    }

    private void readHeader() {
        while (position < script.length()) {
            int start = position;
            String line = nextLine();
            Optional<String> options = afterPrefix(line);
            int first = ShellWords.skipBlanks(line, 0);
            if (options.isEmpty() && !isCommentOrBlank(line)) {
                position = start;
                lineNumber--;
                return;
            }
            header.append(script, hasOddIndent(line, first) ? start + first : start, position);
            if (options.isPresent()) {
                readDirective(new Source(lineNumber, line), options.get());
            }
        }
    }

    /** A shell would take a non-breaking space before the '#' for a command. */
    private static boolean hasOddIndent(String line, int indent) {
        for (int at = 0; at < indent; at++) {
            if (line.charAt(at) != ' ' && line.charAt(at) != '\t') {
                return true;
            }
        }
        return false;
    }

    /** Grid Engine also takes directives from among the commands. */
    private void readBody() {
        while (position < script.length()) {
            int start = position;
            String line = nextLine();
            header.append(script, start, position);
            if (countsInBody(line)) {
                readDirective(new Source(lineNumber, line), line.substring(prefix.length()));
            }
        }
    }

    /** A comment may well open with {@code #$}, as a shell's prompt does, so that needs an option after it. */
    private boolean showsDialect(String line) {
        return afterPrefix(line)
                .filter(rest -> dialect == Dialect.GRID_ENGINE ? opensWithOption(rest) : !rest.isBlank())
                .isPresent();
    }

    private boolean countsInBody(String line) {
        return dialect == Dialect.GRID_ENGINE
                && line.startsWith(prefix)
                && opensWithOption(line.substring(prefix.length()));
    }

    private static boolean isCommentOrBlank(String line) {
        int first = ShellWords.skipBlanks(line, 0);
        return first == line.length() || "#:".indexOf(line.charAt(first)) >= 0;
    }

    private static boolean opensWithOption(String text) {
        int first = ShellWords.skipBlanks(text, 0);
        return first < text.length() && ShellWords.isDash(text.charAt(first));
    }

    private void readDirective(Source source, String text) {
        int start = position - text.length();
        try {
            ShellWords words = ShellWords.ofDirective();
            boolean continued = words.read(checked(text, start));
            while (continued && position < script.length()) {
                continued = words.read(checked(continuation(), start));
            }
            settings.addAll(DirectiveOptions.read(
                    words.finish(), dialect, source, wrong -> problems.add(named(wrong, source))));
        } catch (Failure wrong) {
            Failure named = named(wrong, source);
            if (directiveLines > MOST_LINES || position - start > LONGEST_CHARS) {
                throw named;
            }
            problems.add(named);
        }
    }

    private static Failure named(Failure wrong, Source source) {
        return source.blame(new Failure(Failure.USAGE, wrong.getMessage())
                .about(wrong.topic())
                .openedBy("directive error: "));
    }

    private String checked(String text, int directiveStart) {
        if (++directiveLines > MOST_LINES || position - directiveStart > LONGEST_CHARS) {
            throw new Failure(
                    Failure.USAGE,
                    "the limits are " + MOST_LINES + " lines of directives and " + LONGEST_CHARS
                            + " characters in one");
        }
        if (text.indexOf('\0') >= 0) {
            throw new Failure(Failure.USAGE, "it holds a NUL byte");
        }
        return text;
    }

    /** The line after a final backslash. To the shell it is a line of its own, so it must become a comment. */
    private String continuation() {
        int start = position;
        String line = nextLine();
        int first = ShellWords.skipBlanks(line, 0);
        boolean comment = line.startsWith("#", first);
        header.append(comment || line.isEmpty() ? "" : "#").append(script, start, position);
        if (comment && line.startsWith("-", ShellWords.skipBlanks(line, first + 1))) {
            return " " + line.substring(first + 1);
        }
        return afterPrefix(line).map(rest -> " " + rest).orElse(comment ? "" : line);
    }

    /** The rest of a directive's line. A prefix in other letter case counts only if an option follows. */
    private Optional<String> afterPrefix(String line) {
        int start = ShellWords.skipBlanks(line, 0);
        if (!line.regionMatches(true, start, prefix, 0, prefix.length())) {
            return Optional.empty();
        }
        int end = start + prefix.length();
        int next = ShellWords.skipBlanks(line, end);
        boolean option = next < line.length() && ShellWords.isDash(line.charAt(next));
        boolean wholeWord = line.startsWith(prefix, start) && (next > end || end == line.length());
        return option || wholeWord ? Optional.of(line.substring(end)) : Optional.empty();
    }

    private void warnOfOtherSystems(Consumer<String> warn) {
        OF_OTHER_SYSTEM
                .matcher(script)
                .results()
                .map(line -> line.group(1))
                .distinct()
                .filter(other -> !other.equals(prefix))
                .forEach(other ->
                        warn.accept("the " + other + " lines are ignored; only " + prefix + " lines are read"));
    }

    private void warnOfIgnored(Consumer<String> warn) {
        int firstCommand = lineNumber + 1;
        while (position < script.length()) {
            String line = nextLine();
            boolean tooLate = afterPrefix(line).filter(rest -> !rest.isBlank()).isPresent();
            if (tooLate || (directiveLines == 0 && line.startsWith(prefixOf(Dialect.SLURM) + " -"))) {
                warn.accept("the directive on line " + lineNumber + " is ignored, as are any below it: directives must"
                        + " come before the first command, on line " + firstCommand);
                return;
            }
        }
    }

    private String nextLine() {
        int newline = script.indexOf('\n', position);
        String line = script.substring(position, newline < 0 ? script.length() : newline);
        position = newline < 0 ? script.length() : newline + 1;
        lineNumber++;
        return line;
    }

    private static String prefixOf(Dialect dialect) {
        return switch (dialect) {
            case PBS -> "#PBS";
            case GRID_ENGINE -> "#$";
            case SLURM -> "#SBATCH";
        };
    }
}
