package symq.cli.command;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Model.CommandSpec;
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

    private final String name;
    private final String synopsis;
    private final String summary;
    private final Map<String, Declared> declared;
    private final List<String> examples;
    private final boolean optionsFirst;
    private final UnaryOperator<String> adviceOnUnknown;

    private Syntax(Builder builder) {
        name = builder.name;
        synopsis = builder.synopsis;
        summary = builder.summary;
        declared = new LinkedHashMap<>(builder.declared);
        examples = builder.examples;
        optionsFirst = builder.optionsFirst;
        adviceOnUnknown = builder.adviceOnUnknown;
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
        return OptionReader.read(declared, adviceOnUnknown, optionsFirst, words);
    }

    /** What the help, the manual page and completion are made from. It is not for parsing. */
    public CommandSpec describe() {
        List<HelpText.Option> shown = declared.values().stream()
                .filter(Declared::supported)
                .map(option -> new HelpText.Option(List.of(option.name()), option.label(), false, option.description()))
                .toList();
        // With an '=', a short option would take it for part of the value.
        return HelpText.describe(name, synopsis, summary, shown, " ", examples);
    }

    private String help() {
        return HelpText.of(describe());
    }

    public static final class Builder {
        private final String name;
        private final String synopsis;
        private final String summary;
        private final Map<String, Declared> declared = new LinkedHashMap<>();
        private List<String> examples = List.of();
        private boolean optionsFirst;
        private UnaryOperator<String> adviceOnUnknown = _ -> "";

        private Builder(String name, String synopsis, String summary) {
            this.name = name;
            this.synopsis = synopsis;
            this.summary = summary;
        }

        public Builder flag(String option, String description) {
            return option(option, "", description);
        }

        public Builder option(String option, String label, String description) {
            return declare(new Declared(option, label, description, label.isEmpty() ? 0 : 1, true));
        }

        /** An option that takes two words. Its value is both, with a blank between. */
        public Builder pair(String option, String label, String description) {
            return declare(new Declared(option, label, description, 2, true));
        }

        /** An option that is refused by name, with what it is for, and left out of the help. */
        public Builder unsupported(String option, String purpose) {
            return declare(new Declared(option, "", purpose, 0, false));
        }

        private Builder declare(Declared option) {
            if (declared.put(option.name(), option) != null) {
                throw new IllegalArgumentException(option.name() + " is declared twice");
            }
            return this;
        }

        /** Everything from the first operand on is an operand. */
        public Builder optionsFirst() {
            optionsFirst = true;
            return this;
        }

        /** Gives the words that follow the refusal of an option that is not declared. */
        public Builder adviceOnUnknown(UnaryOperator<String> advice) {
            adviceOnUnknown = advice;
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
