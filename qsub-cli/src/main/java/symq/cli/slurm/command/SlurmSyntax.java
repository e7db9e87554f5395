package symq.cli.slurm.command;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import picocli.CommandLine.Model.CommandSpec;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.HelpText;
import symq.cli.command.Topic;
import symq.model.text.OsText;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;

/**
 * The options, help and errors of one of Slurm's commands. Build it once and share it between threads.
 *
 * <p>An option is declared as {@code o:format}, or {@code format} if it has no letter. However it is typed, it comes back
 * as {@code --format}.
 */
public final class SlurmSyntax {
    /** The release whose behaviour the commands follow; clients parse it. */
    public static final String SLURM_VERSION = "24.05.0";

    private static final Set<String> NO = Set.of("0", "no", "NO", "No");

    private final Builder declared;

    private SlurmSyntax(Builder declared) {
        this.declared = declared;
    }

    /** @param synopsis the whole usage line, name included */
    public static Builder of(String name, String synopsis, String summary) {
        return new Builder(name, synopsis, summary);
    }

    /**
     * Parses the caller's variables and arguments, answers {@code --help}, {@code --usage} and {@code --version}, and
     * reports any {@link Failure} and any outage of the spool.
     */
    public int run(Caller caller, ToIntFunction<Arguments> command) {
        try {
            Arguments typed = parse(caller.arguments());
            if (typed.has("--help") || typed.has("--usage") || typed.has("--version")) {
                caller.print(answer(typed));
                return 0;
            }
            List<Arguments.Option> options = fromVariables(caller);
            options.addAll(typed.options());
            return command.applyAsInt(new Arguments(List.copyOf(options), typed.operands(), typed.afterDashes()));
        } catch (Failure failure) {
            return report(caller, failure);
        } catch (OutcomeUnknownException unknown) {
            error(caller, "the outcome is unknown, so look with squeue before trying again: " + unknown.getMessage());
        } catch (SpoolException unreachable) {
            // Workflow tools know an outage by these words.
            say(caller, declared.outage + "Unable to contact slurm controller (" + unreachable.getMessage() + ")");
        }
        return Failure.GENERAL;
    }

    /** @throws Failure for an option that is unknown or unsupported, or lacks its value */
    public Arguments parse(List<String> words) {
        return new LongOptionReader(declared.byName, declared.byLetter, declared.extensions, words)
                .read(declared.optionsFirst);
    }

    /** Whether this is the letter or the whole long name of an option, with its dashes. */
    public boolean has(String name) {
        return name.length() == 2 ? declared.byLetter.containsKey(name.charAt(1)) : declared.byName.containsKey(name);
    }

    /** What the help, the manual page and completion are made from. It is not for parsing. */
    public CommandSpec describe() {
        List<HelpText.Option> shown = declared.inOrder.stream()
                .filter(SlurmOption::supported)
                .map(option -> new HelpText.Option(
                        option.letter() == null
                                ? List.of(option.name())
                                : List.of("-" + option.letter(), option.name()),
                        option.label(),
                        option.value() == SlurmOption.Value.OPTIONAL,
                        option.description()))
                .toList();
        return HelpText.describe(declared.name, declared.synopsis, declared.summary, shown, "=", declared.examples);
    }

    /** One line on stderr, as {@code command: error: message}. */
    public static void error(Caller caller, String message) {
        caller.complain("error: " + message);
    }

    /** One line on stderr with nothing before it, as many of Slurm's are. Control characters in it are made visible. */
    public static void say(Caller caller, String line) {
        caller.write(Caller.Channel.STDERR, OsText.encode(OsText.printable(line) + "\n"));
    }

    private String answer(Arguments typed) {
        if (typed.has("--help")) {
            return HelpText.of(describe());
        }
        return typed.has("--usage") ? "Usage: " + declared.synopsis + "\n" : "slurm " + SLURM_VERSION + "\n";
    }

    private List<Arguments.Option> fromVariables(Caller caller) {
        var options = new ArrayList<Arguments.Option>();
        declared.variables.forEach((variable, option) -> {
            String value = caller.environment().get(variable);
            boolean flag = option.value() == SlurmOption.Value.NONE;
            if (value != null
                    && (option.value() == SlurmOption.Value.REQUIRED ? !value.isEmpty() : !NO.contains(value))) {
                options.add(new Arguments.Option(option.name(), flag ? "" : value));
            }
        });
        return options;
    }

    private int report(Caller caller, Failure failure) {
        for (Failure one : failure.each()) {
            String kind = switch (one.topic()) {
                case Topic.Syntax _ -> "";
                case Topic.Fatal _ -> "fatal: ";
                default -> "error: ";
            };
            caller.complain(kind + one.getMessage());
        }
        if (failure.topic() instanceof Topic.Syntax) {
            say(caller, "Try \"" + declared.name + " --help\" for more information");
        }
        return failure.status() == Failure.USAGE ? declared.usageStatus : Failure.GENERAL;
    }

    public static final class Builder {
        private final String name;
        private final String synopsis;
        private final String summary;
        private final List<SlurmOption> inOrder = new ArrayList<>();
        private final NavigableMap<String, SlurmOption> byName = new TreeMap<>();
        private final Map<Character, SlurmOption> byLetter = new HashMap<>();
        private final Map<String, SlurmOption> variables = new LinkedHashMap<>();
        private final Set<SlurmOption> extensions = new HashSet<>();
        private List<String> examples = List.of();
        private boolean optionsFirst;
        private int usageStatus = Failure.GENERAL;
        private String outage;

        private Builder(String name, String synopsis, String summary) {
            this.name = name;
            this.synopsis = synopsis;
            this.summary = summary;
            outage = name + ": error: ";
        }

        public Builder flag(String option, String description) {
            return declare(option, SlurmOption.Value.NONE, "", description, true);
        }

        public Builder option(String option, String label, String description) {
            return declare(option, SlurmOption.Value.REQUIRED, label, description, true);
        }

        /** One whose value may be left out, and is then empty. */
        public Builder optional(String option, String label, String description) {
            return declare(option, SlurmOption.Value.OPTIONAL, label, description, true);
        }

        /** One that is refused by name, and left out of the help. */
        public Builder unsupported(String option, String why) {
            return declare(option, SlurmOption.Value.NONE, "", why, false);
        }

        /** Another long name, or a letter, for an option that is declared already. The help leaves it out. */
        public Builder alias(String other, String option) {
            if (other.length() == 1) {
                byLetter.put(other.charAt(0), declared(option));
            } else {
                byName.put("--" + other, declared(option));
            }
            return this;
        }

        /** Options that are declared already, and that Slurm lacks. They leave every abbreviation of Slurm's its meaning. */
        public Builder extensions(String... options) {
            for (String option : options) {
                extensions.add(declared(option));
            }
            return this;
        }

        /** A variable that stands for an option that is declared already. It comes before those that are typed. */
        public Builder variable(String variable, String option) {
            variables.put(variable, declared(option));
            return this;
        }

        /** Has something else declare options that several commands share. */
        public Builder with(Consumer<Builder> more) {
            more.accept(this);
            return this;
        }

        /** Everything from the first operand on is an operand. */
        public Builder optionsFirst() {
            optionsFirst = true;
            return this;
        }

        /** The exit status for a bad option, and for any other {@link Failure#USAGE}. Other failures give 1. */
        public Builder usageStatus(int status) {
            usageStatus = status;
            return this;
        }

        /** What comes before "Unable to contact slurm controller", if not {@code command: error: }. */
        public Builder onOutage(String opening) {
            outage = opening;
            return this;
        }

        public Builder examples(String... lines) {
            examples = List.of(lines);
            return this;
        }

        /** Adds {@code --help}, {@code --usage} and {@code --version}; the first has {@code -h} if that is free. */
        public SlurmSyntax build() {
            flag(byLetter.containsKey('h') ? "help" : "h:help", "print this help");
            flag("usage", "print the usage line");
            flag("V:version", "print the version of Slurm that is spoken");
            return new SlurmSyntax(this);
        }

        private SlurmOption declared(String option) {
            return requireNonNull(byName.get("--" + option), option);
        }

        private Builder declare(
                String spelling, SlurmOption.Value value, String label, String description, boolean supported) {
            Character letter = spelling.charAt(1) == ':' ? spelling.charAt(0) : null;
            var option = new SlurmOption(
                    "--" + spelling.substring(letter == null ? 0 : 2), letter, value, label, description, supported);
            if (byName.put(option.name(), option) != null || (letter != null && byLetter.put(letter, option) != null)) {
                throw new IllegalArgumentException(spelling + " is declared twice");
            }
            inOrder.add(option);
            return this;
        }
    }
}
