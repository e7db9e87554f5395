package symq.cli.usage;

import java.util.function.Function;
import symq.cli.Cluster;
import symq.cli.status.job.JobFacts;
import symq.model.JobId;
import symq.model.outcome.GpuUse;
import symq.model.outcome.Usage;

/** What running jobs have done with their GPUs so far, by their hosts' last reports. */
public final class RunningGpuUse {
    private RunningGpuUse() {}

    public static Function<JobId, GpuUse> in(Cluster cluster) {
        var facts = new JobFacts(cluster, cluster.state(), cluster.now());
        return id -> facts.live().job(id).flatMap(facts::usage).map(Usage::gpus).orElse(GpuUse.NONE);
    }
}
