package symq.cli.submit;

import java.util.List;
import java.util.function.Consumer;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.model.job.Payload;
import symq.runfile.application.ApplicationFile;

/** What is to be run, with the settings that apply to it. */
record Work(Payload.Program program, String defaultName, Settings settings, Shape shape) {
    Work(Payload.Program program, String defaultName, Settings settings) {
        this(program, defaultName, settings, Shape.PLAIN);
    }

    static Work read(Caller caller, Arguments arguments, Consumer<String> warn) {
        if (arguments.afterDashes()) {
            return command(arguments);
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

    private static Work script(Caller caller, Arguments arguments, Consumer<String> warn) {
        List<String> operands = arguments.operands();
        if (operands.size() > 1) {
            throw Failure.usage("'" + Failure.brief(operands.get(1)) + "' follows the script, which must come last;"
                    + " give a script its arguments with -F, or run a command with qsub -- COMMAND");
        }
        String operand = operands.isEmpty() ? "-" : operands.getFirst();
        byte[] content = ScriptFile.read(caller, operand);
        if (arguments.has("--runfile") || RunFileWork.looksLikeOne(operand, content)) {
            return RunFileWork.of(caller, arguments, operand.equals("-") ? "STDIN" : operand, content);
        }
        String text = ScriptFile.text(operand, content);
        if (text.isBlank()) {
            warn.accept("the script is empty, so the job will do nothing");
        }
        Directives.Found found = Directives.scan(text, Directives.prefix(caller, arguments), warn);
        Settings settings = Settings.of(found.settings(), arguments);
        var script = new Payload.Script(
                ScriptFile.startingAtShebang(found.script()),
                settings.last("-S").map(OptionValues::shell).orElse(null),
                settings.last("-F").map(OptionValues::scriptArguments).orElse(List.of()));
        return new Work(script, operand.equals("-") ? "STDIN" : OptionValues.nameAfter(operand), settings);
    }
}
