package symq.cli.submit;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.cli.dialect.GridEngine;
import symq.cli.option.JobPaths;
import symq.cli.option.OptionValues;
import symq.cli.script.Directives;
import symq.cli.script.ScriptFile;
import symq.cli.script.ShellWords;
import symq.model.job.Dialect;
import symq.model.payload.Payload;
import symq.model.text.Names;
import symq.runfile.application.ApplicationFile;

/** What is to be run, with the settings that apply to it. */
record Work(Payload.Program program, String defaultName, Settings settings, WorkKind kind) {
    Work(Payload.Program program, String defaultName, Settings settings) {
        this(program, defaultName, settings, WorkKind.PLAIN);
    }

    static Work read(Caller caller, Arguments arguments, Consumer<String> warn) {
        if (arguments.afterDashes()) {
            return command(arguments);
        }
        if (isShellCommand(arguments)) {
            return shellCommand(arguments);
        }
        boolean application = !arguments.has("--runfile")
                && !arguments.operands().isEmpty()
                && ApplicationFile.isNamedLikeOne(arguments.operands().getFirst());
        return application ? ApplicationWork.read(caller, arguments, warn) : script(caller, arguments, warn);
    }

    /** Any other work starts where it was submitted, with the whole environment, as it has no login shell. */
    boolean isScript() {
        return program instanceof Payload.Script;
    }

    /** The words that the program is started with. */
    List<String> words() {
        return switch (program) {
            case Payload.Command command -> command.words();
            case Payload.Script script -> script.arguments();
            case Payload.Components components -> components.commands();
            case Payload.Processes processes ->
                processes.lines().stream()
                        .flatMap(line -> line.arguments().stream())
                        .toList();
        };
    }

    /** The files that it was read from. */
    List<String> sources(Caller caller, Arguments arguments) {
        boolean typed = arguments.afterDashes() || isShellCommand(arguments) || Interactive.isBare(arguments);
        Stream<String> main = typed
                ? Stream.empty()
                : Stream.of(arguments.operands().stream()
                        .findFirst()
                        .filter(path -> !path.equals("-"))
                        .orElse("/dev/stdin"));
        String directory = JobPaths.currentDirectory(caller);
        return Stream.concat(main, settings.all("--pragmas").stream().map(Setting::value))
                .map(path -> path.startsWith("/") ? path : directory + "/" + path)
                .toList();
    }

    private static boolean isShellCommand(Arguments arguments) {
        return Settings.of(List.of(), arguments)
                .last("-b")
                .filter(GridEngine::isYes)
                .isPresent();
    }

    private static Work command(Arguments arguments) {
        List<String> words = arguments.operands();
        if (words.isEmpty() || words.getFirst().isEmpty()) {
            throw Failure.usage("no command follows --");
        }
        arguments.anyOf("-S", "-F").ifPresent(option -> {
            throw Failure.usage(option + " is for scripts; a command after -- runs as it is, with no shell");
        });
        return new Work(
                new Payload.Command(words),
                OptionValues.nameAfter(words.getFirst()),
                Settings.of(List.of(), arguments));
    }

    /** Grid Engine's {@code -b y}, which gives the words to a shell. */
    private static Work shellCommand(Arguments arguments) {
        String line = String.join(" ", arguments.operands()).strip();
        if (line.isEmpty()) {
            throw Failure.usage("-b y needs a command");
        }
        var settings = new Settings(Settings.of(List.of(), arguments).inOrder(), Dialect.GRID_ENGINE);
        return new Work(
                scriptOf(line + "\n", settings, List.of()), OptionValues.nameAfter(line.split("\\s", 2)[0]), settings);
    }

    private static Work script(Caller caller, Arguments arguments, Consumer<String> warn) {
        List<String> operands = arguments.operands();
        String operand = operands.isEmpty() ? "-" : operands.getFirst();
        List<String> following = operands.stream().skip(1).toList();
        if (!following.isEmpty() && caller.inspect(operand).kind() != Caller.FileKind.REGULAR) {
            throw notLast(following);
        }
        byte[] content = ScriptFile.read(caller, operand);
        if (arguments.has("--runfile") || RunFileWork.looksLikeOne(operand, content)) {
            if (!following.isEmpty()) {
                throw notLast(following);
            }
            return RunFileWork.of(caller, arguments, operand.equals("-") ? "STDIN" : operand, content);
        }
        String text = ScriptFile.text(operand, content);
        if (text.isBlank()) {
            warn.accept("the script is empty, so the job will do nothing");
        }
        Directives.Found found = Directives.scan(text, Directives.prefix(caller, arguments), warn);
        Dialect dialect =
                found.settings().isEmpty() && GridEngine.isSpokenIn(arguments) ? Dialect.GRID_ENGINE : found.dialect();
        if (dialect == Dialect.PBS && !following.isEmpty()) {
            throw notLast(following);
        }
        var settings = new Settings(Settings.of(found.settings(), arguments).inOrder(), dialect);
        Payload.Script script = scriptOf(ScriptFile.startingAtShebang(found.script()), settings, following);
        return new Work(script, operand.equals("-") ? "STDIN" : OptionValues.nameAfter(operand), settings);
    }

    private static Payload.Script scriptOf(String text, Settings settings, List<String> following) {
        List<String> given = settings.last("-F").map(Work::scriptArguments).orElse(List.of());
        return new Payload.Script(
                text,
                settings.last("-S").map(OptionValues::shell).orElse(null),
                Stream.concat(given.stream(), following.stream()).toList(),
                List.of());
    }

    private static List<String> scriptArguments(Setting option) {
        try {
            return ShellWords.split(option.value());
        } catch (Failure unbalanced) {
            throw option.illegal(unbalanced.getMessage());
        }
    }

    private static Failure notLast(List<String> following) {
        return Failure.usage("'" + Names.brief(following.getFirst()) + "' follows the script, which must come last;"
                + " give a script its arguments with -F, or run a command with qsub -- COMMAND");
    }
}
