package symq.app.admin.reports;

import java.io.IOError;
import java.io.IOException;
import org.jline.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.app.admin.subcommand.Subcommand;
import symq.app.cluster.SpoolCluster;
import symq.app.session.Session;
import symq.cli.Cluster;
import symq.qmgr.terminal.Terminals;
import symq.qmgr.top.Top;

@Command(
        name = "top",
        description = "Show a live map of the processors and GPUs, and the queue. Press ? there for the keys.",
        footer = {"  symq top", "  symq top | less         one frame, with every job"})
public final class ShowTop extends Subcommand {
    @Option(names = "--once", description = "Print one frame, as for a pipe.")
    boolean once;

    @Override
    public int run(Desk desk) {
        Session session = desk.session();
        Cluster cluster = new SpoolCluster(session, desk.spools());
        if (once || !Terminals.hasScreen(session) || !session.takeTerminal()) {
            Top.print(session, cluster);
            return 0;
        }
        try (Terminal terminal = Terminals.open(session)) {
            Top.run(terminal, session, cluster);
        } catch (IOException | IOError hungUp) {
            return 1;
        }
        return 0;
    }
}
