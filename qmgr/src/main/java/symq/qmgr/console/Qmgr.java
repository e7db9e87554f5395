package symq.qmgr.console;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.model.Limits;
import symq.model.text.Names;
import symq.model.text.Sizes;
import symq.model.text.TextFile;
import symq.qmgr.listing.Display;
import symq.qmgr.syntax.CommandErrors;
import symq.qmgr.syntax.Script;
import symq.qmgr.syntax.Statement;
import symq.qmgr.top.Top;

/** Reads the options, and takes commands from {@code -c}, stdin or a prompt. */
@Command(
        name = "qmgr",
        description =
                "The operator's console. With no -c it reads commands from stdin, at a prompt if that is a terminal.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  qmgr -c help",
            "  qmgr -c 'set queue workq resources_max.walltime = 1:00:00'",
            "  qmgr -c 'print server' > saved; qmgr < saved"
        })
public final class Qmgr {
    @Option(names = "-c", paramLabel = "COMMAND", description = "Run this and leave. Semicolons part several.")
    List<String> commands = new ArrayList<>();

    @Option(names = "-a", description = "Stop at the first command that fails.")
    boolean abort;

    @Option(names = "-e", description = "Print each command before running it.")
    boolean echo;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private Qmgr() {}

    /** Gives the exit status of the last command that failed, or 0. */
    public static int run(Caller caller, ConsoleContext context) {
        var qmgr = new Qmgr();
        CommandLine line = new CommandLine(qmgr).setExpandAtFiles(false);
        try {
            line.parseArgs(caller.arguments().toArray(String[]::new));
            if (qmgr.help || qmgr.version) {
                caller.print(
                        qmgr.help
                                ? line.getUsageMessage(CommandLine.Help.Ansi.OFF)
                                : "pbs_version = " + Syntax.PBS_VERSION + "\n");
                return 0;
            }
            return qmgr.commands.isEmpty() && context.takeTerminal()
                    ? Prompt.run(caller, context)
                    : qmgr.runScript(caller, context);
        } catch (CommandLine.ParameterException misuse) {
            caller.complain(Names.brief(String.valueOf(misuse.getMessage()))
                    + "; quote the whole command after -c, and see qmgr --help");
            return Failure.USAGE;
        } catch (Failure failure) {
            return failure.report(caller);
        }
    }

    private int runScript(Caller caller, ConsoleContext context) {
        List<Statement> statements = Script.parse(commands.isEmpty() ? readStdin(caller) : String.join("\n", commands));
        // Only a lone command on the command line can be run again in a new resident.
        Caller own = statements.size() == 1 && !commands.isEmpty()
                ? caller
                : new DelegatingCaller(caller, caller.command(), caller.arguments());
        var interpreter = new Interpreter(own, context, () -> Top.print(own, context.cluster()), () -> false);
        int status = 0;
        for (Statement statement : statements) {
            if (Interpreter.quits(statement) || (abort && status != 0)) {
                break;
            }
            if (echo) {
                new Display(caller).line(statement.text());
            }
            int result = interpreter.run(statement, commands.isEmpty() ? "line " + statement.line() + ": " : "");
            status = result == 0 ? status : result;
            // Also how a script that its user has interrupted stops.
            caller.flush();
        }
        return status;
    }

    private static String readStdin(Caller caller) {
        if (caller.isTerminal(Caller.Channel.STDIN)) {
            caller.complain("stdout is not a terminal, so there is no prompt; the commands run after Ctrl-D");
        }
        try {
            byte[] bytes = caller.readStdin(Limits.SITE_FILE_BYTES + 1);
            if (bytes.length > Limits.SITE_FILE_BYTES) {
                throw CommandErrors.of(
                        "stdin is larger than the limit of %s; split it, or use symq apply",
                        Sizes.format(Limits.SITE_FILE_BYTES));
            }
            return TextFile.decode(bytes)
                    .filter(text -> text.indexOf('\0') < 0)
                    .orElseThrow(() -> CommandErrors.of("stdin is not text; give one command a line"));
        } catch (IOException failure) {
            throw CommandErrors.of("cannot read stdin: %s", String.valueOf(failure.getMessage()));
        }
    }
}
