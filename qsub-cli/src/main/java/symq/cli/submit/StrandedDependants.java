package symq.cli.submit;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.JobId;
import symq.model.User;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.job.Job;
import symq.model.outcome.Cause;
import symq.model.state.State;

/** Slurm's jobs outlive a dependency that has failed, and their owners expect them to follow its repeat. */
final class StrandedDependants {
    private static final int MOST_NAMED = 5;

    private StrandedDependants() {}

    /** A line for each of the user's jobs that the failure of the old one has stranded. */
    static List<String> advice(State state, User user, JobId old, List<JobId> repeats) {
        return state.jobs().stream()
                .filter(job -> job.owner().uid() == user.uid()
                        && job.waits().never() instanceof Cause.DependencyLost lost
                        && isRepeated(lost.condition().job(), old))
                .limit(MOST_NAMED)
                .map(job -> "job %d waited for %s, and can never start; %s"
                        .formatted(job.id().number(), old, remedy(job, old, repeats)))
                .toList();
    }

    /** One task's repeat does not stand for its whole array. */
    private static boolean isRepeated(JobId awaited, JobId old) {
        return old.isTask() ? awaited.equals(old) : awaited.number() == old.number();
    }

    /** An alteration replaces every condition, so the others must be named again. */
    private static String remedy(Job job, JobId old, List<JobId> repeats) {
        Depend depend = job.spec().depend();
        if (depend.anyWillDo() || depend.on().stream().anyMatch(each -> each.kind() != Dependency.Kind.AFTEROK)) {
            return "give it all its conditions anew with qalter -W depend=";
        }
        String awaited = depend.on().stream()
                .map(Dependency::job)
                .flatMap(id -> isRepeated(id, old) ? repeats.stream() : Stream.of(id))
                .distinct()
                .map(JobId::toString)
                .collect(Collectors.joining(":"));
        return "qalter -W 'depend=afterok:%s' %d makes it wait for the new job"
                .formatted(awaited, job.id().number());
    }
}
