package symq.cli.command;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import symq.cli.Caller;
import symq.model.text.OsText;

/**
 * One command's options, help and usage errors. Build it once and share it between threads.
 *
 * <p>Options read as getopt reads them: they cluster, a value may be attached, and the word after an option that
 * takes a value is that value, whatever it looks like.
 */
public final class Syntax {
    /** The release of OpenPBS whose behaviour the commands follow; clients parse it. */
    public static final String PBS_VERSION = "23.06.06";

    private static final int HELP_WIDTH = 100;

    private final String name;
    private final String synopsis;
    private final boolean optionsFirst;
    private final Builder builder;
    private @Nullable CommandLine parser;

    // What picocli's callbacks gather during one parse, under this object's lock.
    private final List<Arguments.Option> options = new ArrayList<>();
    private final List<String> operands = new ArrayList<>();
    private int wordsAfterOptions;
    private List<String> typed = List.of();

    private Syntax(Builder builder) {
        name = builder.name;
        synopsis = builder.synopsis;
        optionsFirst = builder.optionsFirst;
        this.builder = builder;
    }

    /** Made on first need: picocli's classes are too old for the AOT cache, so a new JVM is slow to load them. */
    private CommandLine parser() {
        if (parser == null) {
            parser = newParser();
        }
        return parser;
    }

    private CommandLine newParser() {
        CommandSpec spec = CommandSpec.create().name(name).interpolateVariables(false);
        builder.declared.forEach(option -> spec.addOption(specOf(option)));
        spec.addPositional(PositionalParamSpec.builder()
                .index("0..*")
                .arity("0..*")
                .type(List.class)
                .hidden(true)
                .parameterConsumer((words, _, _) -> takeOperands(words))
                .build());
        spec.usageMessage()
                .synopsisHeading("usage: ")
                .customSynopsis(literal(synopsis))
                .description("", literal(builder.summary), "")
                .sortOptions(false)
                .width(HELP_WIDTH)
                .footerHeading("%nExamples:%n")
                .footer(builder.examples.stream()
                        .map(line -> "  " + literal(line))
                        .toArray(String[]::new));
        return new CommandLine(spec)
                .setExpandAtFiles(false)
                .setTrimQuotes(false)
                .setOverwrittenOptionsAllowed(true)
                .setStopAtPositional(optionsFirst);
    }

    /**
     * @param name as typed, such as {@code qsub} or {@code symq start}
     * @param synopsis the whole usage line, name included
     */
    public static Builder of(String name, String synopsis, String summary) {
        return new Builder(name, synopsis, summary);
    }

    /** Parses the caller's arguments, answers {@code --help} and {@code --version}, and reports any {@link Failure}. */
    public int run(Caller caller, ToIntFunction<Arguments> command) {
        return run(caller, caller.arguments(), command);
    }

    /** As {@link #run(Caller, ToIntFunction)}, for the words that follow a subcommand. */
    public int run(Caller caller, List<String> words, ToIntFunction<Arguments> command) {
        try {
            Arguments arguments = parse(words);
            if (arguments.has("--help") || arguments.has("--version")) {
                caller.print(arguments.has("--help") ? help() : "pbs_version = " + PBS_VERSION + "\n");
                return 0;
            }
            return command.applyAsInt(arguments);
        } catch (Failure failure) {
            failure.report(caller);
            if (failure.showsUsage()) {
                String usage = "usage: " + synopsis + "\n'" + name + " --help' has the options and examples.\n";
                caller.write(Caller.Channel.STDERR, OsText.encode(usage));
            }
            return failure.status();
        }
    }

    /** @throws Failure for an unknown or unsupported option, or a missing value */
    public Arguments parse(List<String> words) {
        if (words.stream().noneMatch(word -> word.startsWith("-"))) {
            return new Arguments(List.of(), List.copyOf(words), false);
        }
        return parsePlain(words).orElseGet(() -> parseOptions(words));
    }

    /** Empty unless the words are only long options, spelled in full and apart from their values. */
    private Optional<Arguments> parsePlain(List<String> words) {
        var found = new ArrayList<Arguments.Option>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            Declared option = builder.declared.stream()
                    .filter(each -> each.supported()
                            && word.startsWith("--")
                            && each.name().equals(word))
                    .findFirst()
                    .orElse(null);
            if (option == null || (!option.label().isEmpty() && !rest.hasNext())) {
                return Optional.empty();
            }
            found.add(new Arguments.Option(word, option.label().isEmpty() ? "" : rest.next()));
        }
        return Optional.of(new Arguments(List.copyOf(found), List.of(), false));
    }

    private synchronized Arguments parseOptions(List<String> words) {
        typed = words;
        wordsAfterOptions = words.size();
        try {
            parser().parseArgs(words.toArray(String[]::new));
            boolean afterDashes = optionsFirst && wordsAfterOptions > operands.size();
            return new Arguments(List.copyOf(options), List.copyOf(operands), afterDashes);
        } catch (CommandLine.UnmatchedArgumentException unknown) {
            throw Failure.usage(
                    "invalid option " + Failure.brief(unknown.getUnmatched().getFirst()));
        } catch (CommandLine.ParameterException wrong) {
            throw wrong.getCause() instanceof Failure ours ? ours : Failure.usage(String.valueOf(wrong.getMessage()));
        } finally {
            options.clear();
            operands.clear();
            typed = List.of();
        }
    }

    private synchronized String help() {
        return parser().getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    private OptionSpec specOf(Declared option) {
        boolean flag = option.label().isEmpty();
        return OptionSpec.builder(option.name())
                .type(flag ? boolean.class : String.class)
                .arity(flag ? "0" : "1")
                .paramLabel(flag ? "FLAG" : option.label())
                .description(literal(option.description()))
                .hidden(!option.supported())
                .hasInitialValue(false)
                .parameterConsumer((words, _, _) -> take(option, words))
                .build();
    }

    /** picocli keeps the words still to be read as a stack, the next one last. */
    private void take(Declared option, List<String> words) {
        if (!option.supported()) {
            throw new Failure(Failure.USAGE, option.name() + " (" + option.description() + ") is not supported");
        }
        boolean flag = option.label().isEmpty();
        if (!flag && words.isEmpty()) {
            throw Failure.usage("option " + option.name() + " needs a value");
        }
        String value = flag ? "" : takeValue(option, words);
        if (builder.pairs.contains(option.name())) {
            if (words.isEmpty()) {
                throw Failure.usage("option " + option.name() + " needs " + option.label());
            }
            value += " " + words.removeLast();
        }
        options.add(new Arguments.Option(option.name(), value));
        wordsAfterOptions = words.size();
    }

    /** picocli drops the '=' of "-o=x", which getopt keeps; only a long option has a use for it. */
    private String takeValue(Declared option, List<String> words) {
        String word = typed.get(typed.size() - words.size());
        String value = words.removeLast();
        return !option.name().startsWith("--") && word.endsWith("=" + value) ? "=" + value : value;
    }

    /** Takes a whole run of operands, because picocli copies all the words left each time that it calls. */
    private void takeOperands(List<String> words) {
        do {
            operands.add(words.removeLast());
        } while (!words.isEmpty() && (optionsFirst || !words.getLast().startsWith("-")));
    }

    private static String literal(String text) {
        return text.replace("%", "%%");
    }

    private record Declared(String name, String label, String description, boolean supported) {}

    public static final class Builder {
        private final String name;
        private final String synopsis;
        private final String summary;
        private final List<Declared> declared = new ArrayList<>();
        private final Set<String> pairs = new HashSet<>();
        private List<String> examples = List.of();
        private boolean optionsFirst;

        private Builder(String name, String synopsis, String summary) {
            this.name = name;
            this.synopsis = synopsis;
            this.summary = summary;
        }

        public Builder flag(String option, String description) {
            return option(option, "", description);
        }

        public Builder option(String option, String label, String description) {
            declared.add(new Declared(option, label, description, true));
            return this;
        }

        /** An option that takes two words. Its value is both, with a blank between. */
        public Builder pair(String option, String label, String description) {
            pairs.add(option);
            return option(option, label, description);
        }

        /** An option that is refused by name, with what it is for, and left out of the help. */
        public Builder unsupported(String option, String purpose) {
            declared.add(new Declared(option, "", purpose, false));
            return this;
        }

        /** Everything from the first operand on is an operand. */
        public Builder optionsFirst() {
            optionsFirst = true;
            return this;
        }

        public Builder examples(String... lines) {
            examples = List.of(lines);
            return this;
        }

        public Syntax build() {
            flag("--help", "print this help");
            flag("--version", "print the version of PBS that is spoken");
            return new Syntax(this);
        }
    }
}
