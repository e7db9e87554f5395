package symq.app.admin.reports;

import picocli.CommandLine.Command;
import symq.app.admin.subcommand.Subcommand;
import symq.cli.command.Failure;

@Command(name = "gpus")
public final class ShowGpus extends Subcommand {
    @Override
    public int run(Desk desk) {
        throw new Failure(Failure.GENERAL, "symq gpus is not built yet");
    }
}
