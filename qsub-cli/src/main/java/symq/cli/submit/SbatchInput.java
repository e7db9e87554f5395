package symq.cli.submit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.OptionValues;
import symq.cli.request.Workload;
import symq.cli.script.Directives;
import symq.cli.script.QsubOptions;
import symq.cli.script.ScriptFile;
import symq.model.Limits;
import symq.model.job.Dialect;
import symq.model.payload.Payload;
import symq.model.text.Names;

/** Reads the script that {@code sbatch} is given, and its options from there and from the command line. */
final class SbatchInput {
    /** The first byte of a compiled program. */
    private static final byte ELF_MARK = 0x7f;

    private final Arguments arguments;
    private final OptionContext context;

    /** Slurm's options, the weakest first. */
    private final List<Setting> settings = new ArrayList<>();

    SbatchInput(Arguments arguments, OptionContext context) {
        this.arguments = arguments;
        this.context = context;
    }

    /** Once it has been read: whether the option was given, in either place. */
    boolean has(String option) {
        return settings.stream().anyMatch(setting -> setting.name().equals(option));
    }

    Submitter.Asked read() {
        List<String> operands = arguments.operands();
        String wrapped = arguments.value("--wrap").orElse(null);
        if (wrapped != null) {
            if (!operands.isEmpty()) {
                throw new Failure(Failure.GENERAL, "Script arguments not permitted with --wrap option");
            }
            // Three lines come first, as in Slurm, since the shell's errors give their line.
            return asked(
                    "#!/bin/sh\n# This script was created by sbatch --wrap.\n\n" + wrapped + "\n",
                    "wrap",
                    List.of(),
                    List.of());
        }
        String operand = operands.isEmpty() ? "-" : located(operands.getFirst());
        String text = checked(operand, content(operand));
        Directives.Found found = Directives.scan(text, prefix(text), context.warn(), context.problems());
        boolean own = found.dialect() == Dialect.SLURM;
        if (own) {
            settings.addAll(found.settings());
        }
        return asked(
                found.script(),
                operand.equals("-") ? "sbatch" : OptionValues.looseNameAfter(operand),
                List.of(operand.equals("-") ? "/dev/stdin" : operand),
                own ? List.of() : found.settings());
    }

    private Submitter.Asked asked(String text, String name, List<String> sources, List<Setting> pbsDirectives) {
        settings.addAll(arguments.settings());
        JobOptions options = QsubOptions.readForSbatch(pbsDirectives, settings, context);
        var script = new Payload.Script(
                text, null, arguments.operands().stream().skip(1).toList(), List.of());
        new Combinations(options, context).check(script);
        return new Submitter.Asked(options, new Workload.Plain(script, name, sources));
    }

    /** Slurm reads PBS's directives too. Beside its own they mostly say the same again, so then they are left. */
    private String prefix(String text) {
        return arguments.has("--ignore-pbs") || !Directives.hasOnly(Dialect.PBS, Dialect.SLURM, text)
                ? "#SBATCH"
                : "#PBS";
    }

    /** A bare name that this directory lacks is looked for on the {@code PATH}. */
    private String located(String operand) {
        if (operand.equals("-") || operand.contains("/") || kindOf(operand) != Caller.FileKind.MISSING) {
            return operand;
        }
        return Stream.of(context.caller().variable("PATH").orElse("").split(":", -1))
                .filter(directory -> !directory.isEmpty())
                .map(directory -> directory + "/" + operand)
                .filter(path -> kindOf(path) == Caller.FileKind.REGULAR)
                .findFirst()
                .orElse(operand);
    }

    private Caller.FileKind kindOf(String path) {
        return context.caller().inspect(path).kind();
    }

    private byte[] content(String operand) {
        Caller caller = context.caller();
        if (operand.equals("-")) {
            return ScriptFile.read(caller, operand);
        }
        try {
            return caller.read(operand, 0, Limits.SCRIPT_BYTES + 1);
        } catch (IOException unreadable) {
            throw new Failure(
                    Failure.GENERAL, "Unable to open file " + Names.brief(operand) + ": " + unreadable.getMessage());
        }
    }

    private static String checked(String operand, byte[] content) {
        if (content.length == 0) {
            throw new Failure(Failure.GENERAL, "Batch script is empty!");
        }
        if (content[0] == ELF_MARK) {
            throw noScript("; to run a program, use --wrap");
        }
        String text = ScriptFile.startingAtShebang(ScriptFile.text(operand, content));
        if (text.isBlank()) {
            throw new Failure(Failure.GENERAL, "Batch script contains only whitespace!");
        }
        if (!text.startsWith("#!")) {
            throw noScript("");
        }
        return text;
    }

    private static Failure noScript(String remedy) {
        return Failure.ofAll(List.of(
                new Failure(Failure.GENERAL, "This does not look like a batch script.  The first"),
                new Failure(Failure.GENERAL, "line must start with #! followed by the path to an interpreter."),
                new Failure(Failure.GENERAL, "For instance: #!/bin/sh" + remedy)));
    }
}
