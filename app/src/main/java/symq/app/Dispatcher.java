package symq.app;

import org.jspecify.annotations.Nullable;
import symq.app.admin.SymqCommand;
import symq.app.daemon.Daemon;
import symq.app.locate.OpenSpools;
import symq.app.resident.Program;
import symq.app.resident.Session;
import symq.app.tasks.Pbsdsh;
import symq.app.tasks.Run;
import symq.app.tasks.Srun;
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
        if (session.command().equals("symq")) {
            return SymqCommand.run(session, spools, daemon);
        }
        if (session.command().equals("qmgr")) {
            return Qmgr.run(
                    session, new ConsoleSurroundings(session, spools, daemon, new SpoolCluster(session, spools)));
        }
        if (session.command().equals("pbsdsh")) {
            return Pbsdsh.run(session, spools);
        }
        if (session.command().equals("srun")) {
            return Srun.run(session, spools);
        }
        if (session.command().equals("symq-run")) {
            return Run.run(session, spools);
        }
        if (session.command().equals("pbs_tmrsh")) {
            return Tmrsh.run(session, spools);
        }
        return Commands.run(session, new SpoolCluster(session, spools));
    }
}
