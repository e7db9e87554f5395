package symq.cli.submit;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.gridengine.GridEngineOptions;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.OptionValues;
import symq.cli.pbs.Purpose;
import symq.cli.request.Workload;
import symq.cli.script.Directives;
import symq.cli.script.ScriptFile;
import symq.model.job.Dialect;
import symq.model.payload.Payload;
import symq.model.text.Names;
import symq.runfile.RunFile;
import symq.runfile.application.ApplicationFile;

/**
 * What {@code qsub}'s operands name, as far as that can be told before its options are read.
 *
 * @param workload for the options, once they have been
 */
record QsubInput(Purpose purpose, Dialect dialect, List<Setting> directives, Function<JobOptions, Workload> workload) {
    static QsubInput withoutDirectives(Dialect dialect, Function<JobOptions, Workload> workload) {
        return new QsubInput(Purpose.JOB, dialect, List.of(), workload);
    }

    static QsubInput read(Arguments arguments, OptionContext context) {
        if (arguments.afterDashes()) {
            return command(arguments);
        }
        if (arguments.has("-I") && arguments.operands().isEmpty()) {
            // No script is to be read from the terminal.
            return withoutDirectives(
                    Dialect.PBS, options -> new Workload.Plain(script("", options, List.of()), "STDIN", List.of()));
        }
        if (arguments.setting("-b").filter(GridEngineOptions::isYes).isPresent()) {
            return shellCommand(arguments);
        }
        boolean application = !arguments.has("--runfile")
                && !arguments.operands().isEmpty()
                && ApplicationFile.isNamedLikeOne(arguments.operands().getFirst());
        return application ? ApplicationWorkload.read(arguments, context) : file(arguments, context);
    }

    private static QsubInput command(Arguments arguments) {
        List<String> words = arguments.operands();
        if (words.isEmpty() || words.getFirst().isEmpty()) {
            throw Failure.usage("no command follows --");
        }
        arguments.anyOf("-S", "-F").ifPresent(option -> {
            throw Failure.usage(option + " is for scripts; a command after -- runs as it is, with no shell");
        });
        return withoutDirectives(
                Dialect.PBS,
                _ -> new Workload.Plain(
                        new Payload.Command(words), OptionValues.nameAfter(words.getFirst()), List.of()));
    }

    /** Grid Engine's {@code -b y}, which gives the words to a shell. */
    private static QsubInput shellCommand(Arguments arguments) {
        String line = String.join(" ", arguments.operands()).strip();
        if (line.isEmpty()) {
            throw Failure.usage("-b y needs a command");
        }
        return withoutDirectives(
                Dialect.GRID_ENGINE,
                options -> new Workload.Plain(
                        script(line + "\n", options, List.of()),
                        OptionValues.nameAfter(line.split("\\s", 2)[0]),
                        List.of()));
    }

    private static QsubInput file(Arguments arguments, OptionContext context) {
        Caller caller = context.caller();
        List<String> operands = arguments.operands();
        String operand = operands.isEmpty() ? "-" : operands.getFirst();
        List<String> following = operands.stream().skip(1).toList();
        if (!following.isEmpty() && caller.inspect(operand).kind() != Caller.FileKind.REGULAR) {
            throw notLast(following);
        }
        byte[] content = ScriptFile.read(caller, operand);
        String name = operand.equals("-") ? "STDIN" : operand;
        String source = operand.equals("-") ? "/dev/stdin" : operand;
        String prefix = Directives.prefix(caller, arguments);
        if (arguments.has("--runfile") || RunFileWorkload.looksLikeOne(operand, content)) {
            if (!following.isEmpty()) {
                throw notLast(following);
            }
            RunFile file = RunFile.parse(name, content);
            return new QsubInput(
                    Purpose.RUN_FILE,
                    Dialect.PBS,
                    Directives.onAnyLine(file.text(), prefix, context.problems()),
                    options -> RunFileWorkload.of(file, name, source, options, context));
        }
        String text = ScriptFile.text(operand, content);
        if (text.isBlank()) {
            context.warn().accept("the script is empty, so the job will do nothing");
        }
        Directives.Found found = Directives.scan(text, prefix, context.warn(), context.problems());
        Dialect dialect = found.settings().isEmpty() && GridEngineOptions.isSpokenIn(arguments)
                ? Dialect.GRID_ENGINE
                : found.dialect();
        if (dialect == Dialect.PBS && !following.isEmpty()) {
            throw notLast(following);
        }
        return new QsubInput(
                Purpose.JOB,
                dialect,
                found.settings(),
                options -> new Workload.Plain(
                        script(ScriptFile.startingAtShebang(found.script()), options, following),
                        OptionValues.nameAfter(name),
                        List.of(source)));
    }

    private static Payload.Script script(String text, JobOptions options, List<String> following) {
        return new Payload.Script(
                text,
                options.shell.sound().orElse(null),
                Stream.concat(options.scriptArguments.sound().orElse(List.of()).stream(), following.stream())
                        .toList(),
                List.of());
    }

    private static Failure notLast(List<String> following) {
        return Failure.usage("'" + Names.brief(following.getFirst()) + "' follows the script, which must come last;"
                + " give a script its arguments with -F, or run a command with qsub -- COMMAND");
    }
}
