package symq.app.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import symq.app.admin.SymqCommand;
import symq.app.admin.Version;
import symq.app.steps.Salloc;
import symq.app.steps.Srun;
import symq.app.tasks.Pbsdsh;
import symq.app.tasks.Tmrsh;
import symq.cli.command.Syntax;
import symq.cli.dispatch.Commands;
import symq.cli.dispatch.SlurmCommands;
import symq.cli.slurm.command.SlurmSyntax;
import symq.qmgr.console.Qmgr;

/** Fills the {@code share} directory that is its one argument, where man and bash-completion look beside a bin. */
public final class Generator {
    private Generator() {}

    public static void main(String[] args) throws IOException {
        Path pages = Files.createDirectories(Path.of(args[0], "man/man1"));
        Path completions = Files.createDirectories(Path.of(args[0], "bash-completion/completions"));
        List<Usage> usages = Stream.concat(commands(), slurmCommands())
                .flatMap(Generator::withSubcommands)
                .map(Usage::of)
                .toList();
        Files.writeString(completions.resolve("symq"), BashCompletion.of(usages));
        for (Usage usage : usages) {
            Files.writeString(pages.resolve(usage.page() + ".1"), ManPage.of(usage, usages, Version.number()));
            if (!usage.name().startsWith("symq")) {
                Files.createSymbolicLink(completions.resolve(usage.name()), Path.of("symq"));
            }
        }
    }

    private static Stream<CommandSpec> commands() {
        return Stream.concat(
                Stream.of(SymqCommand.parser().getCommandSpec(), new CommandLine(Qmgr.class).getCommandSpec()),
                Stream.concat(Commands.syntaxes().stream(), Stream.of(Pbsdsh.SYNTAX, Tmrsh.SYNTAX))
                        .map(Syntax::describe));
    }

    private static Stream<CommandSpec> slurmCommands() {
        return Stream.concat(SlurmCommands.syntaxes(), Stream.of(Srun.SYNTAX, Salloc.SYNTAX))
                .map(SlurmSyntax::describe);
    }

    private static Stream<CommandSpec> withSubcommands(CommandSpec command) {
        return Stream.concat(
                Stream.of(command), command.subcommands().values().stream().map(CommandLine::getCommandSpec));
    }
}
