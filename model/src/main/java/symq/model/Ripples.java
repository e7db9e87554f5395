package symq.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.pcollections.TreePSet;
import symq.model.job.Application;
import symq.model.job.Attempt;
import symq.model.job.Dependency;
import symq.model.job.Indices;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.Tasks;
import symq.model.job.Waits;

/** The part of {@link Replay} that carries a job's start or end to its array, and to the jobs that depend on it. */
final class Ripples {
    private final State next;

    Ripples(State next) {
        this.next = next;
    }

    /** If the id is that of an unstarted task, makes it a live job. */
    void beforeStart(JobId id) {
        Job array = id.isTask() && next.job(id).isEmpty() ? next.job(id.array()).orElse(null) : null;
        if (array != null) {
            Tasks tasks = requireNonNull(array.tasks());
            Application application = array.application();
            boolean due = application == null
                    ? tasks.unstarted().has(id.index())
                            && !next.startable(array, 1).isEmpty()
                    : application.ready(tasks).contains(id.index());
            if (!due) {
                throw new IllegalStateException("a start of a task that is not due: " + id);
            }
            next.jobs = next.jobs.with(array.task(id.index()));
            put(array.withTasks(tasks.afterStart(id.index()), next.time));
        }
    }

    void started(JobId id) {
        tellDependents(next.job(id).orElseThrow());
    }

    /** @param job as the history will have it */
    void finished(Job job) {
        Tasks tasks = job.tasks();
        if (tasks != null && tasks.live() > 0) {
            throw new IllegalStateException("an end of an array that has live tasks: " + job.id());
        }
        tellDependents(job);
        if (tasks != null) {
            tellDependentsOfDropped(job);
        } else if (job.id().isTask()) {
            Job array = next.job(job.id().array()).orElseThrow();
            Integer status = requireNonNull(job.outcome()).exitStatus();
            Tasks counted = requireNonNull(array.tasks()).afterEnd(status);
            if (array.application() == null) {
                put(array.withTasks(counted, next.time));
                return;
            }
            Attempt attempt = job.attempt();
            var end = new Application.End(
                    job.id().index(),
                    status,
                    attempt == null ? null : attempt.slices().getFirst().field());
            drop(
                    array.withTasks(counted.noting(end), next.time),
                    end.succeeded() ? Indices.NONE : Indices.of(end.index()));
        }
    }

    /** With a component go all that depend on it. */
    void drop(Job array, Indices named) {
        Application application = array.application();
        Indices dropped = application == null ? named : application.from(named.minus(succeededOf(array)));
        Job after = array.withTasks(requireNonNull(array.tasks()).without(dropped), next.time);
        put(after);
        tellDependentsOfDropped(after);
    }

    void link(Job job, Event.Linked event) {
        List<Dependency> open = Stream.concat(job.waitsFor().open().stream(), event.added().stream())
                .toList();
        next.jobs = next.jobs.with(job.withWaits(new Waits(open, event.unclaimed(), null), next.time));
    }

    private void put(Job array) {
        next.jobs = next.jobs.with(array);
        tellDependents(array);
    }

    /** Those that still wait for a task that is neither live nor to come. */
    private void tellDependentsOfDropped(Job array) {
        for (JobId id : next.jobs
                .ties()
                .dependents()
                .subMap(array.id().task(0), array.id())
                .keySet()) {
            if (next.jobOrTask(id).isEmpty()) {
                tellDependents(array.droppedTask(id.index()));
            }
        }
    }

    private void tellDependents(Job target) {
        for (JobId id : next.jobs.ties().dependents().getOrDefault(target.id(), TreePSet.empty())) {
            Job dependent = next.job(id).orElseThrow();
            Waits after = judged(dependent.waitsFor(), target);
            if (!after.equals(dependent.waitsFor())) {
                next.jobs = next.jobs.with(dependent.withWaits(after, next.time));
            }
        }
    }

    private Waits judged(Waits waits, Job target) {
        var open = new ArrayList<Dependency>();
        for (Dependency condition : waits.open()) {
            Dependency.Fate fate = condition.job().equals(target.id()) ? condition.judge(target) : Dependency.Fate.OPEN;
            if (fate == Dependency.Fate.NEVER) {
                return new Waits(List.of(), 0, condition.whyNever(target, next.site.name()));
            }
            if (fate == Dependency.Fate.OPEN) {
                open.add(condition);
            }
        }
        return new Waits(List.copyOf(open), waits.unclaimed(), waits.never());
    }

    private static Indices succeededOf(Job application) {
        return new Indices(requireNonNull(application.tasks()).ends().stream()
                .filter(Application.End::succeeded)
                .map(Application.End::index)
                .sorted()
                .map(index -> new Indices.Run(index, index, 1))
                .toList());
    }
}
