package symq.app.admin.attach;

import picocli.CommandLine.Command;
import symq.app.admin.subcommand.Subcommand;
import symq.cli.command.Failure;

@Command(name = "attach")
public final class Attach extends Subcommand {
    @Override
    public int run(Desk desk) {
        throw new Failure(Failure.GENERAL, "symq attach is not built yet");
    }
}
