package symq.model;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;
import symq.model.job.Application;
import symq.model.job.Dependency;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.Outcome;
import symq.model.job.Tasks;
import symq.model.job.Usage;

/**
 * The live jobs, indexed by what follows from a change to one of them.
 *
 * @param dependents for each job or task, the jobs with an open condition on it
 * @param due the jobs that must finish now: arrays with no task left, and jobs that can never run
 */
record Ties(TreePMap<JobId, TreePSet<JobId>> dependents, TreePSet<JobId> due) {
    static final Ties NONE = new Ties(TreePMap.empty(), TreePSet.empty());

    /** Null stands for a job that is not live. */
    Ties changed(JobId id, @Nullable Job before, @Nullable Job after) {
        Set<JobId> from = targets(before);
        Set<JobId> to = targets(after);
        TreePMap<JobId, TreePSet<JobId>> index = dependents;
        for (JobId target : from) {
            if (!to.contains(target)) {
                TreePSet<JobId> left = requireNonNull(index.get(target)).minus(id);
                index = left.isEmpty() ? index.minus(target) : index.plus(target, left);
            }
        }
        for (JobId target : to) {
            if (!from.contains(target)) {
                index = index.plus(
                        target, index.getOrDefault(target, TreePSet.empty()).plus(id));
            }
        }
        return new Ties(index, after != null && dueOutcome(after).isPresent() ? due.plus(id) : due.minus(id));
    }

    static Optional<Outcome> dueOutcome(Job job) {
        String never = job.waitsFor().never();
        Application application = job.application();
        return never != null
                ? Optional.of(new Outcome(null, Usage.NONE, never))
                : Optional.ofNullable(job.tasks())
                        .filter(Tasks::over)
                        .map(tasks -> application == null ? tasks.outcome() : application.outcome(tasks));
    }

    private static Set<JobId> targets(@Nullable Job job) {
        return job == null || job.waits() == null
                ? Set.of()
                : job.waitsFor().open().stream().map(Dependency::job).collect(Collectors.toSet());
    }
}
