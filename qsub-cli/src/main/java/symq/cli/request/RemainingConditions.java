package symq.cli.request;

import java.util.ArrayList;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.wording.PbsError;
import symq.cli.wording.Remarks;
import symq.model.Indices;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.job.DependencyFate;
import symq.model.job.Job;
import symq.model.outcome.Cause;
import symq.model.state.State;

/** What a job that is submitted again has still to wait for, of all that the old one did. */
final class RemainingConditions {
    private RemainingConditions() {}

    /**
     * Those that are met are left out, and so are those that tied other jobs to the old one.
     *
     * @param tasks those that are to run again, if it is an array
     * @throws Failure if one can never be met, since the job would end at once with it, and run too early without it
     */
    static Depend of(Job old, Indices tasks, Cluster cluster) {
        State state = cluster.state();
        Depend depend = old.spec().depend();
        var open = new ArrayList<Dependency>();
        Cause lost = null;
        for (Dependency condition : depend.on()) {
            boolean matters =
                    condition.isForOneTask() ? tasks.has(condition.count()) : condition.isOwn() && !old.hasStarted();
            // One that has left the history ended long before the old job did.
            Job target = matters
                    ? JobLookup.liveOrFinished(cluster, state, condition.job()).orElse(null)
                    : null;
            DependencyFate fate = target == null ? DependencyFate.MET : DependencyFate.of(condition, target);
            if (target == null || fate == DependencyFate.MET) {
                if (depend.anyWillDo()) {
                    return Depend.NONE;
                }
            } else if (fate == DependencyFate.OPEN && target.outcome() == null) {
                open.add(condition);
            } else if (lost == null) {
                lost = DependencyFate.whyNever(condition, target);
            }
        }
        if (lost != null && (open.isEmpty() || !depend.anyWillDo())) {
            throw Failure.of(
                    PbsError.ILLEGAL_VALUE,
                    Remarks.of(lost, state.site().name())
                            + "; name the job to wait for now, as in -W depend=afterok:ID, or none with -W depend=");
        }
        return open.isEmpty() ? Depend.NONE : new Depend(open, 0, depend.anyWillDo(), depend.lingers());
    }
}
