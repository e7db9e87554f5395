package symq.cli.control;

import java.util.Set;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.model.JobId;
import symq.model.request.Request;
import symq.model.text.Names;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;

/** Deletes jobs, and stops those on this host even with no daemon, or a spool that cannot be written. */
public final class Qdel {
    public static final Syntax SYNTAX = Syntax.of(
                    "qdel",
                    "qdel [-W force] [-x] ID...",
                    "Deletes jobs. A running job gets SIGTERM, and later SIGKILL.")
            .option("-W", "force", "finish the job without waiting for a host that does not answer")
            .flag("-x", "also hide the job from qstat -x, even if it has finished; accounting keeps it")
            .examples("qdel 12 13.lab", "qdel '12[5-9]'", "qdel -W force 12")
            .build();

    private Qdel() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            boolean force = isForced(arguments);
            boolean hide = arguments.has("-x");
            var targets = new Targets(caller, cluster, arguments.operands(), hide);
            try {
                targets.askOfJoinedRanges((array, tasks) -> new Request.DeleteTasks(array, tasks, force));
                var _ = targets.ask(jobs -> new Request.Delete(jobs, force));
            } catch (SpoolException trouble) {
                return stopLocally(caller, cluster, targets, trouble);
            }
            // This host's daemon may be stopped or dead, and a job that is told twice gets one SIGTERM.
            if (!targets.started().isEmpty()) {
                var _ = cluster.killLocally(targets.started());
            }
            if (hide) {
                targets.byOwner().forEach((uid, jobs) -> targets.report(cluster.ask(new Request.Hide(uid, jobs))));
            }
            return targets.status();
        });
    }

    static boolean isForced(Arguments arguments) {
        for (String value : arguments.values("-W")) {
            if (!value.equalsIgnoreCase("force")) {
                throw Failure.usage("-W " + Names.brief(value) + " is not supported; only -W force is");
            }
        }
        return arguments.has("-W");
    }

    /** The job that is filling the spool may be the very one to delete. */
    private static int stopLocally(Caller caller, Cluster cluster, Targets targets, SpoolException trouble) {
        boolean unknown = trouble instanceof OutcomeUnknownException;
        caller.complain((unknown ? "the outcome is unknown, so look with qstat: " : "cannot record the deletion: ")
                + trouble.getMessage());
        Set<JobId> stopped = Set.copyOf(cluster.killLocally(targets.jobs()));
        String host = cluster.host();
        for (JobId job : targets.jobs()) {
            String fate = stopped.contains(job)
                    ? " was told to stop on " + host + "; qstat shows its end once the spool can be written"
                    : (unknown ? " may not have been" : " was not") + " deleted, and is not running on " + host
                            + "; run qdel on its host, or again once the spool can be written";
            caller.complain(targets.shown(job) + fate);
        }
        return stopped.containsAll(targets.jobs()) ? targets.status() : Failure.GENERAL;
    }
}
