package symq.cli.dispatch;

import java.util.List;
import java.util.Map;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.cli.control.Holds;
import symq.cli.control.Qalter;
import symq.cli.control.Qdel;
import symq.cli.control.Qrerun;
import symq.cli.control.Qsig;
import symq.cli.control.Rdel;
import symq.cli.control.Rsub;
import symq.cli.script.QsubSyntax;
import symq.cli.status.nodes.Pbsnodes;
import symq.cli.status.qstat.Qstat;
import symq.cli.status.selection.Qselect;
import symq.cli.status.site.Rstat;
import symq.cli.status.trace.Tracejob;
import symq.cli.submit.KeyLink;
import symq.cli.submit.Qsub;
import symq.cli.usage.Qacct;
import symq.cli.waiting.Qpeek;
import symq.cli.waiting.Qwait;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;

/** Runs the command that a caller was invoked as. Any other name is taken for a launch key. */
public final class Commands {
    /** Lambdas, not method references, so that a command's class loads only when it is first run. */
    private static final Map<String, Command> BY_NAME = Map.ofEntries(
            Map.entry("qsub", (caller, cluster) -> Qsub.run(caller, cluster)),
            Map.entry("qstat", (caller, cluster) -> Qstat.run(caller, cluster)),
            Map.entry("qselect", (caller, cluster) -> Qselect.run(caller, cluster)),
            Map.entry("qdel", (caller, cluster) -> Qdel.run(caller, cluster)),
            Map.entry("qhold", (caller, cluster) -> Holds.add(caller, cluster)),
            Map.entry("qrls", (caller, cluster) -> Holds.release(caller, cluster)),
            Map.entry("qsig", (caller, cluster) -> Qsig.run(caller, cluster)),
            Map.entry("qalter", (caller, cluster) -> Qalter.run(caller, cluster)),
            Map.entry("qmove", (caller, cluster) -> Qalter.move(caller, cluster)),
            Map.entry("qrerun", (caller, cluster) -> Qrerun.run(caller, cluster)),
            Map.entry("qacct", (caller, cluster) -> Qacct.run(caller, cluster)),
            Map.entry("qwait", (caller, cluster) -> Qwait.run(caller, cluster)),
            Map.entry("qpeek", (caller, cluster) -> Qpeek.run(caller, cluster)),
            Map.entry("tracejob", (caller, cluster) -> Tracejob.run(caller, cluster)),
            Map.entry("pbs_rsub", (caller, cluster) -> Rsub.run(caller, cluster)),
            Map.entry("pbs_rstat", (caller, cluster) -> Rstat.run(caller, cluster)),
            Map.entry("pbs_rdel", (caller, cluster) -> Rdel.run(caller, cluster)),
            Map.entry("pbsnodes", (caller, cluster) -> Pbsnodes.run(caller, cluster)));

    private interface Command {
        int run(Caller caller, Cluster cluster);
    }

    private Commands() {}

    /** One for each command, for the manual pages and completion. */
    public static List<Syntax> syntaxes() {
        return List.of(
                QsubSyntax.SYNTAX,
                Qstat.SYNTAX,
                Qselect.SYNTAX,
                Qdel.SYNTAX,
                Holds.QHOLD,
                Holds.QRLS,
                Qsig.SYNTAX,
                Qalter.SYNTAX,
                Qalter.QMOVE,
                Qrerun.SYNTAX,
                Qacct.SYNTAX,
                Qwait.SYNTAX,
                Qpeek.SYNTAX,
                Tracejob.SYNTAX,
                Rsub.SYNTAX,
                Rstat.SYNTAX,
                Rdel.SYNTAX,
                Pbsnodes.SYNTAX);
    }

    /** Returns the exit status. {@link Caller.Gone} passes through, and the last flush is left to whoever calls. */
    public static int run(Caller caller, Cluster cluster) {
        Command command = BY_NAME.getOrDefault(
                caller.command(),
                (_, _) -> SlurmCommands.run(caller, cluster).orElseGet(() -> KeyLink.run(caller, cluster)));
        try {
            return command.run(caller, cluster);
        } catch (OutcomeUnknownException unknown) {
            caller.complain("the outcome is unknown, so look with qstat before trying again: " + unknown.getMessage());
        } catch (SpoolException unreachable) {
            // Workflow tools know an outage by these words.
            String spool = caller.variable("SYMQ_SPOOL").orElse("(the default spool)");
            caller.complain("cannot connect to server " + spool + ": " + unreachable.getMessage());
        }
        return Failure.GENERAL;
    }
}
