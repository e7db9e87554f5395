package symq.model.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.pcollections.TreePSet;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.dependency.OpenConditions;
import symq.model.event.Event;
import symq.model.job.Application;
import symq.model.job.Attempt;
import symq.model.job.DependencyFate;
import symq.model.job.Job;
import symq.model.job.Tasks;
import symq.model.job.Waits;
import symq.model.outcome.Cause;

/** The part of {@link Replay} that carries a job's start or end to its array, and to the jobs that depend on it. */
final class DependencyUpdates {
    private record Lost(JobId array, Indices tasks) {}

    private final State next;

    /** The first is being dropped. */
    private final Deque<Lost> lostTasks = new ArrayDeque<>();

    DependencyUpdates(State next) {
        this.next = next;
    }

    /** If the id is that of an unstarted task, makes it a live job. */
    void beforeStart(JobId id) {
        Job array = id.isTask() && next.job(id).isEmpty() ? next.job(id.array()).orElse(null) : null;
        if (array != null) {
            Tasks tasks = array.progress();
            boolean due = array.kind() instanceof Application application
                    ? application.ready(tasks).contains(id.index())
                    : tasks.unstarted().has(id.index())
                            && !tasks.held().has(id.index())
                            && !array.waits().conditions().holdBackTask(id.index())
                            && !next.startable(array, 1).isEmpty();
            if (!due) {
                throw new IllegalStateException("a start of a task that is not due: " + id);
            }
            next.jobs = next.jobs.with(array.task(id.index()));
            put(array, array.withTasks(tasks.afterStart(id.index()), next.time));
        }
    }

    void started(JobId id) {
        tellDependents(next.job(id).orElseThrow());
    }

    /** @param job as the history will have it */
    void finished(Job job) {
        Tasks tasks = job.progress();
        if (tasks.live() > 0) {
            throw new IllegalStateException("an end of an array that has live tasks: " + job.id());
        }
        tellDependents(job);
        if (job.hasTasks()) {
            tellDependentsOfDropped(job, tasks.unstarted(), tasks.unstarted());
        } else if (job.id().isTask()) {
            Job array = next.job(job.id().array()).orElseThrow();
            Integer status = requireNonNull(job.outcome()).exitStatus();
            Tasks counted = array.progress().afterEnd(job.id().index(), status);
            if (job.endedInError()) {
                stallHoldersOf(job.id());
            }
            if (!(array.kind() instanceof Application)) {
                put(array, array.withTasks(counted, next.time));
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
        Indices dropped = array.kind() instanceof Application application
                ? application.from(named.minus(succeededOf(array)))
                : named;
        Tasks before = array.progress();
        Job after = array.withTasks(before.without(dropped), next.time);
        put(array, after);
        tellDependentsOfDropped(after, dropped, before.unstarted());
    }

    void link(Job job, Event.Linked event) {
        add(job, event.added(), event.unclaimed());
        Cause never = event.never();
        if (never != null) {
            next.jobs = next.jobs.with(job.withWaits(new Waits(List.of(), 0, never), next.time));
        }
    }

    private void add(Job job, List<Dependency> added, int unclaimed) {
        var waits = new Waits(
                job.waits().conditions().plus(added), unclaimed, job.waits().never());
        next.jobs = next.jobs.withConditionsOn(
                added.stream().map(Dependency::job).toList(), job.withWaits(waits, next.time));
    }

    /** An array keeps no task's status, so those that hold for it come to hold for this task too. */
    private void stallHoldersOf(JobId task) {
        for (JobId id : next.jobs.dependencies().dependents().getOrDefault(task.array(), TreePSet.empty())) {
            Job holder = next.job(id).orElseThrow();
            OpenConditions open = holder.waits().conditions();
            // One reason to wait is enough, however many tasks fail.
            if (open.on(task.array()).contains(Dependency.holdFor(task.array())) && !next.isStalled(open.getLast())) {
                add(holder, List.of(Dependency.holdFor(task)), holder.waits().unclaimed());
            }
        }
    }

    /** Only its first start and its last concern the conditions that do not count an array's tasks. */
    private void put(Job before, Job array) {
        next.jobs = next.jobs.with(array);
        boolean concernsAll = before.hasStarted() != array.hasStarted() || before.isPending() != array.isPending();
        DependencyIndex index = next.jobs.dependencies();
        tell(concernsAll ? index.dependents() : index.counters(), array);
    }

    /** Those that wait for a task which had yet to start, and now never will. */
    private void tellDependentsOfDropped(Job array, Indices dropped, Indices unstarted) {
        for (Indices.Run run : dropped.runs()) {
            for (JobId id : next.jobs
                    .dependencies()
                    .dependents()
                    .subMap(array.id().task(run.first()), true, array.id().task(run.last()), true)
                    .keySet()) {
                if (unstarted.has(id.index()) && dropped.has(id.index())) {
                    tellDependents(array.droppedTask(id.index()));
                }
            }
        }
    }

    private void tellDependents(Job target) {
        tell(next.jobs.dependencies().dependents(), target);
    }

    private void tell(Map<JobId, TreePSet<JobId>> index, Job target) {
        for (JobId id : index.getOrDefault(target.id(), TreePSet.empty())) {
            judge(next.job(id).orElseThrow(), target);
        }
    }

    private void judge(Job dependent, Job target) {
        Waits waits = dependent.waits();
        Depend rules = dependent.spec().depend();
        List<Dependency> met = withFate(DependencyFate.MET, dependent, target);
        List<Dependency> lost = withFate(DependencyFate.NEVER, dependent, target);
        if (met.isEmpty() && lost.isEmpty()) {
            return;
        }
        Job job = dependent;
        for (Dependency condition : met) {
            job = job.withSpec(DependencyFate.delayed(job.spec(), condition, target), next.time);
        }
        if (rules.anyWillDo() && !met.isEmpty()) {
            next.jobs = next.jobs.with(job.withWaits(Waits.NONE, next.time));
            return;
        }
        for (Dependency condition : lost) {
            if (rules.anyWillDo() ? lost.size() == waits.open().size() : !condition.isForOneTask()) {
                var never = new Waits(List.of(), 0, DependencyFate.whyNever(condition, target));
                next.jobs = next.jobs.with(job.withWaits(never, next.time));
                return;
            }
        }
        // What is lost by now is one choice among several, or concerns one task, which may linger as a job does.
        Set<Dependency> settled = new HashSet<>(met);
        if (rules.anyWillDo() || !rules.lingers()) {
            settled.addAll(lost);
        }
        List<Dependency> open = waits.conditions().minus(target.id(), settled::contains);
        job = job.withWaits(new Waits(open, waits.unclaimed(), waits.never()), next.time);
        next.jobs = next.jobs.withConditionsOn(List.of(target.id()), job);
        if (!rules.anyWillDo() && !rules.lingers() && !lost.isEmpty()) {
            dropInTurn(new Lost(job.id(), Indices.of(lost.stream().mapToInt(Dependency::count))));
        }
    }

    /** Each may lose the next array's, and a chain of arrays may be longer than a stack is deep. */
    private void dropInTurn(Lost lost) {
        lostTasks.add(lost);
        if (lostTasks.size() > 1) {
            return;
        }
        for (; !lostTasks.isEmpty(); lostTasks.remove()) {
            drop(
                    next.job(lostTasks.element().array()).orElseThrow(),
                    lostTasks.element().tasks());
        }
    }

    private static List<Dependency> withFate(DependencyFate fate, Job dependent, Job target) {
        return dependent.waits().conditions().on(target.id()).stream()
                .filter(condition -> DependencyFate.of(condition, target) == fate)
                .toList();
    }

    private static Indices succeededOf(Job application) {
        return new Indices(application.progress().ends().stream()
                .filter(Application.End::succeeded)
                .map(Application.End::index)
                .sorted()
                .map(index -> new Indices.Run(index, index, 1))
                .toList());
    }
}
