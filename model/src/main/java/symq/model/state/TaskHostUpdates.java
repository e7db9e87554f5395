package symq.model.state;

import java.time.Duration;
import symq.model.job.ArraySpec;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.TaskHosts;
import symq.model.outcome.Ending;
import symq.model.outcome.PartEnd;

/** The part of {@link Replay} that tells an array how the end of a task's run reflects on its host. */
final class TaskHostUpdates {
    private TaskHostUpdates() {}

    /** @param task with the attempt that has ended */
    static void ended(State next, Job task, Ending ending) {
        Attempt attempt = task.attempt();
        Job array = task.id().isTask() ? next.job(task.id().array()).orElse(null) : null;
        // A stop, or a host that went away, says nothing of how tasks run there. Of several hosts, any may be at fault.
        if (attempt == null
                || attempt.stop() != null
                || attempt.parts().size() > 1
                || array == null
                || !(array.kind() instanceof ArraySpec)
                || ending instanceof Ending.NotRun
                || ending instanceof Ending.Aborted) {
            return;
        }
        String host = attempt.primary().host();
        TaskHosts before = array.progress().hosts();
        TaskHosts after;
        if (ending.equals(new Ending.Exited(0))) {
            after = before.afterSuccess(host);
        } else if (ending instanceof Ending.OverLimit
                || ending instanceof Ending.WrongMessage
                || ranFor(attempt).compareTo(TaskHosts.AT_ONCE) >= 0) {
            after = before.afterLateFailure(host);
        } else {
            after = (!before.isProven(host) && hasLastingTask(next, task, host) ? before.withProven(host) : before)
                    .afterFailureAtOnce(host);
        }
        if (!after.equals(before)) {
            next.jobs = next.jobs.with(array.withTasks(array.progress().withHosts(after), next.time));
        }
    }

    private static Duration ranFor(Attempt attempt) {
        return attempt.primary().end() instanceof PartEnd.Exited exited
                ? exited.usage().walltime()
                : Duration.ZERO;
    }

    /** Tasks of many hours would otherwise prove their host only when they end. */
    private static boolean hasLastingTask(State next, Job task, String host) {
        long since = next.time.minus(TaskHosts.AT_ONCE).toEpochMilli();
        return next.tenantsOn(host).stream()
                .anyMatch(other -> other.job().id().number() == task.id().number()
                        && !other.job().id().equals(task.id())
                        && other.startedMillis() <= since);
    }
}
