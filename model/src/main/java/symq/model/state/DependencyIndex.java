package symq.model.state;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;
import symq.model.JobId;
import symq.model.dependency.Dependency;
import symq.model.dependency.OpenConditions;
import symq.model.job.Application;
import symq.model.job.Job;
import symq.model.job.Tasks;
import symq.model.job.Waits;
import symq.model.outcome.Cause;
import symq.model.outcome.Outcome;

/**
 * The live jobs, indexed by what follows from a change to one of them.
 *
 * @param dependents for each job or task, the jobs with an open condition on it
 * @param counters those of them with a condition that counts the array's tasks
 * @param due the jobs that must finish now: arrays with no task left, and jobs that can never run
 */
record DependencyIndex(
        TreePMap<JobId, TreePSet<JobId>> dependents, TreePMap<JobId, TreePSet<JobId>> counters, TreePSet<JobId> due) {
    static final DependencyIndex NONE = new DependencyIndex(TreePMap.empty(), TreePMap.empty(), TreePSet.empty());

    /** Null stands for a job that is not live. */
    DependencyIndex changed(JobId id, @Nullable Job before, @Nullable Job after) {
        return changedOn(id, after, targetsThatMayDiffer(conditions(before), conditions(after)));
    }

    /** For a job whose conditions are as before, but for those on these targets. */
    DependencyIndex changedOn(JobId id, @Nullable Job after, List<JobId> targets) {
        TreePMap<JobId, TreePSet<JobId>> all = dependents;
        TreePMap<JobId, TreePSet<JobId>> counting = counters;
        for (JobId target : targets) {
            List<Dependency> open = conditions(after).on(target);
            all = listing(all, target, id, !open.isEmpty());
            counting = listing(
                    counting,
                    target,
                    id,
                    open.stream().anyMatch(each -> each.kind().countsTasks()));
        }
        return new DependencyIndex(
                all, counting, after != null && dueOutcome(after).isPresent() ? due.plus(id) : due.minus(id));
    }

    static Optional<Outcome> dueOutcome(Job job) {
        Cause never = job.waits().never();
        if (never != null && !job.spec().depend().lingers()) {
            return Optional.of(Outcome.notRun(never));
        }
        Tasks tasks = job.progress();
        return job.hasTasks() && tasks.over()
                ? Optional.of(
                        job.kind() instanceof Application application ? application.outcome(tasks) : tasks.outcome())
                : Optional.empty();
    }

    private static TreePMap<JobId, TreePSet<JobId>> listing(
            TreePMap<JobId, TreePSet<JobId>> index, JobId target, JobId dependent, boolean listed) {
        TreePSet<JobId> others = index.getOrDefault(target, TreePSet.empty());
        TreePSet<JobId> now = listed ? others.plus(dependent) : others.minus(dependent);
        return now.isEmpty() ? index.minus(target) : index.plus(target, now);
    }

    @SuppressWarnings("ReferenceEquality") // Most changes to a job keep the very list, which spares reading it.
    private static List<JobId> targetsThatMayDiffer(OpenConditions before, OpenConditions after) {
        return before == after
                ? List.of()
                : Stream.concat(before.stream(), after.stream())
                        .map(Dependency::job)
                        .toList();
    }

    private static OpenConditions conditions(@Nullable Job job) {
        return (job == null ? Waits.NONE : job.waits()).conditions();
    }
}
