package symq.cli.control;

import java.util.HashSet;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Syntax;
import symq.cli.status.job.SilentHost;
import symq.model.JobId;
import symq.model.request.Request;

/** Ends running jobs and queues them again. */
public final class Qrerun {
    public static final Syntax SYNTAX = Syntax.of(
                    "qrerun",
                    "qrerun [-W force] ID...",
                    "Kills running jobs, and queues them to start again from the beginning.")
            .option("-W", "force", "do not wait for a host that does not answer, where the job may still be running")
            .examples("qrerun 12", "qrerun '12[5-9]'", "qhold 12; qrerun 12")
            .build();

    private Qrerun() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            boolean force = Qdel.isForced(arguments);
            var asked = new HashSet<JobId>();
            int status = new Targets(caller, cluster, arguments.operands()).askOfRunning(jobs -> {
                asked.addAll(jobs);
                return new Request.Rerun(jobs, force);
            });
            if (status == 0 && !force) {
                SilentHost.notes(cluster.state(), asked::contains, caller)
                        .values()
                        .forEach(caller::complain);
            }
            return status;
        });
    }
}
