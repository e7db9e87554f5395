package symq.app;

import org.jspecify.annotations.Nullable;
import symq.app.admin.SymqCommand;
import symq.app.cluster.SpoolCluster;
import symq.app.daemon.Daemon;
import symq.app.locate.OpenSpools;
import symq.app.resident.Program;
import symq.app.session.Session;
import symq.app.steps.Salloc;
import symq.app.steps.Srun;
import symq.app.tasks.Pbsdsh;
import symq.app.tasks.RankStarter;
import symq.app.tasks.Tmrsh;
import symq.cli.dispatch.Commands;
import symq.qmgr.console.Qmgr;

/**
 * Runs the command that a client was called as.
 *
 * @param daemon the one in this JVM, if it is a daemon as well as a resident
 */
record Dispatcher(OpenSpools spools, @Nullable Daemon daemon) implements Program {
    @Override
    public int run(Session session) {
        return switch (session.command()) {
            case "symq" -> SymqCommand.run(session, spools, daemon);
            case "qmgr" ->
                Qmgr.run(session, new SpoolConsoleContext(session, spools, daemon, new SpoolCluster(session, spools)));
            case "pbsdsh" -> Pbsdsh.run(session, spools);
            case "pbs_tmrsh" -> Tmrsh.run(session, spools);
            case "srun" -> Srun.run(session, spools);
            case "salloc" -> Salloc.run(session, spools);
            case "symq-run" -> RankStarter.run(session, spools);
            default -> Commands.run(session, new SpoolCluster(session, spools));
        };
    }
}
