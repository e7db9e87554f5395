package symq.cli.script;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.ShellWords;
import symq.cli.command.Source;
import symq.cli.command.Topic;
import symq.cli.slurm.SlurmOptions;
import symq.model.job.Dialect;
import symq.model.text.Names;

/** Reads the words of one directive as options. */
final class DirectiveOptions {
    /** A value such as this is the next option, as in {@code -A -V}. The value of {@code -F} may well be one. */
    private static final Pattern OPTION = Pattern.compile("--?[A-Za-z].*");

    private static final Pattern WITH_EQUALS = Pattern.compile("(-[A-Za-z])=(.*)", Pattern.DOTALL);

    private DirectiveOptions() {}

    /** One wrong option hides neither another on its line, nor what is wrong with the values of the rest. */
    static List<Setting> read(List<String> words, Dialect dialect, Source source, Consumer<Failure> problems) {
        try {
            return read(words, dialect, source);
        } catch (Failure first) {
            problems.accept(first);
        }
        List<Setting> sound = new ArrayList<>();
        boolean pastFirst = false;
        for (List<String> option : eachOption(words)) {
            try {
                sound.addAll(read(option, dialect, source));
            } catch (Failure wrong) {
                if (pastFirst) {
                    problems.accept(wrong);
                }
                pastFirst = true;
            }
        }
        return sound;
    }

    private static List<List<String>> eachOption(List<String> words) {
        List<List<String>> options = new ArrayList<>();
        for (String word : words) {
            if (options.isEmpty()
                    || (OPTION.matcher(word).matches() && !options.getLast().equals(List.of("-F")))) {
                options.add(new ArrayList<>());
            }
            options.getLast().add(word);
        }
        return options;
    }

    private static List<Setting> read(List<String> words, Dialect dialect, Source source) {
        Arguments arguments = dialect == Dialect.SLURM
                ? SlurmOptions.parseDirective(words)
                : QsubSyntax.SYNTAX.parse(withListsJoined(withoutEquals(words)));
        refuseMissingValues(arguments);
        refuseStrays(arguments);
        List<Setting> settings = new ArrayList<>();
        for (Arguments.Option option : arguments.options()) {
            String comma = option.name().equals("-v") || option.name().equals("--export") ? "\\," : ",";
            settings.add(new Setting(option.name(), option.value().replace(ShellWords.LITERAL_COMMA, comma), source));
        }
        return settings;
    }

    private static void refuseMissingValues(Arguments arguments) {
        for (Arguments.Option option : arguments.options()) {
            if (!option.name().equals("-F") && OPTION.matcher(option.value()).matches()) {
                throw new Failure(
                        Failure.USAGE,
                        "option " + option.name() + " needs a value before " + Names.brief(option.value()));
            }
        }
    }

    private static void refuseStrays(Arguments arguments) {
        if (!arguments.operands().isEmpty() || arguments.afterDashes()) {
            String stray = arguments.afterDashes() ? "--" : arguments.operands().getFirst();
            throw new Failure(Failure.USAGE, "stray word '" + Names.brief(stray) + "'; a comment starts with #")
                    .about(new Topic.StrayWord(stray));
        }
        arguments.anyOf("-C", "--help", "--usage", "--version", "--wrap").ifPresent(option -> {
            throw new Failure(Failure.USAGE, option + " works only on the command line");
        });
    }

    /** Reads {@code -N=a}, which PSI/J writes, as {@code -N a}. */
    private static List<String> withoutEquals(List<String> words) {
        List<String> plain = new ArrayList<>();
        for (String word : words) {
            Matcher parts = WITH_EQUALS.matcher(word);
            if (!parts.matches() || (!plain.isEmpty() && plain.getLast().equals("-F"))) {
                plain.add(word);
                continue;
            }
            plain.add(parts.group(1));
            if (!parts.group(2).isEmpty()) {
                plain.add(parts.group(2));
            }
        }
        return plain;
    }

    /** Closes up the blanks that people put round the punctuation of a list, as in {@code -l walltime = 60}. */
    private static List<String> withListsJoined(List<String> words) {
        List<StringBuilder> joined = new ArrayList<>();
        String punctuation = "";
        boolean inValue = false;
        for (String word : words) {
            if (word.startsWith("-")) {
                punctuation = word.startsWith("-l") || word.startsWith("-W") ? ",=:+" : ",";
                inValue = word.length() > 2;
            } else if (inValue && touches(joined.getLast(), word, punctuation)) {
                joined.getLast().append(word);
                continue;
            } else {
                inValue = true;
            }
            joined.add(new StringBuilder(word));
        }
        return joined.stream().map(StringBuilder::toString).toList();
    }

    private static boolean touches(CharSequence before, String after, String punctuation) {
        return !before.isEmpty()
                && !after.isEmpty()
                && (punctuation.indexOf(before.charAt(before.length() - 1)) >= 0
                        || punctuation.indexOf(after.charAt(0)) >= 0);
    }
}
