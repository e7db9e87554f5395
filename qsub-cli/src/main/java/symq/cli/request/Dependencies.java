package symq.cli.request;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.command.Setting;
import symq.cli.option.Condition;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.job.ArraySpec;
import symq.model.job.Job;
import symq.model.outcome.Outcome;
import symq.model.state.State;
import symq.model.text.Wildcards;

/** Looks up the jobs that conditions name. */
final class Dependencies {
    private static final int RECENT_JOBS = 100;

    private final Cluster cluster;
    private final OptionContext context;
    private final JobLookup lookup;
    private final String jobName;

    /** The job's own, if it is an array. */
    private final Indices indices;

    private final Set<Dependency> on = new LinkedHashSet<>();
    private int awaited;
    private boolean anyWillDo;

    private Dependencies(String jobName, Indices indices, Cluster cluster, OptionContext context) {
        this.indices = indices;
        this.jobName = jobName;
        this.cluster = cluster;
        this.context = context;
        lookup = new JobLookup(cluster);
    }

    /** Of the conditions that are sound. What is wrong with the others goes to the context's problems. */
    static Depend of(JobOptions options, String jobName, Cluster cluster, OptionContext context) {
        if (!options.conditions.isGiven()) {
            return Depend.NONE;
        }
        var found = new Dependencies(
                jobName, options.array.sound().map(ArraySpec::indices).orElse(Indices.NONE), cluster, context);
        options.conditions.forEach((option, conditions) ->
                context.problems().check(() -> conditions.forEach(condition -> found.add(option, condition))));
        return new Depend(
                List.copyOf(found.on),
                found.awaited,
                found.anyWillDo,
                options.lingers.sound().orElse(false));
    }

    private void add(Setting option, Condition condition) {
        switch (condition) {
            case Condition.OnJob job -> addJob(option, job);
            case Condition.OnNamesakes _ ->
                unfinished(jobName::equals).forEach(id -> add(option, new Dependency(Dependency.Kind.AFTERANY, id, 0)));
            case Condition.OnNamed(String pattern) -> {
                Predicate<String> named = name -> Wildcards.matches(pattern, name);
                // A step may end in error before the next is submitted. Grid Engine would still have it in the queue.
                List<JobId> jobs =
                        Stream.concat(lastFailed(named), unfinished(named)).toList();
                if (jobs.isEmpty()) {
                    context.warn()
                            .accept(option.name() + " " + pattern
                                    + " holds nothing: you have no unfinished job of that name");
                }
                jobs.forEach(id -> add(option, Dependency.holdFor(id)));
            }
            case Condition.AnyWillDo _ -> anyWillDo = true;
            case Condition.Awaited(int jobs) -> {
                checkSize(option, (long) jobs - awaited);
                awaited = jobs;
            }
        }
    }

    private void addJob(Setting option, Condition.OnJob condition) {
        JobLookup.Named named;
        Indices tasks;
        try {
            named = lookup.named(condition.id());
            Indices range = named.range();
            tasks = range == null ? null : lookup.tasksIn(named.id(), range);
        } catch (Failure unknown) {
            throw option.refuse(unknown.status(), unknown.getMessage() + " in " + condition.option());
        }
        if (condition.kind() == Dependency.Kind.AFTER_COUNTERPART) {
            addCounterparts(option, lookup.job(named.id()));
        } else if (tasks == null) {
            add(option, new Dependency(condition.kind(), named.id(), condition.count()));
        } else {
            checkSize(option, tasks.size());
            tasks.stream()
                    .forEach(index ->
                            on.add(new Dependency(condition.kind(), named.id().task(index), condition.count())));
        }
    }

    /** A task that has no counterpart waits for all of the other job. */
    private void addCounterparts(Setting option, Job other) {
        if (indices.none() || !other.hasTasks()) {
            add(option, new Dependency(Dependency.Kind.AFTEROK, other.id(), 0));
            return;
        }
        if (on.size() + indices.size() > Limits.DEPENDENCIES_PER_JOB) {
            throw option.illegal("each task has a dependency, and a job's limit is " + Limits.DEPENDENCIES_PER_JOB
                    + "; split the array, or wait for all of the other");
        }
        indices.stream()
                .forEach(index -> on.add(new Dependency(
                        Dependency.Kind.AFTER_COUNTERPART,
                        other.indices().has(index) ? other.id().task(index) : other.id(),
                        index)));
    }

    private void add(Setting option, Dependency dependency) {
        checkSize(option, 1);
        on.add(dependency);
        if (dependency.kind() == Dependency.Kind.AFTER_UNLESS_ERROR) {
            JobLookup.liveOrFinished(cluster, lookup.state(), dependency.job()).ifPresent(this::holdForTaskInError);
        }
    }

    /** An array keeps no task's status, so one that has already ended in error is named beside it. */
    private void holdForTaskInError(Job job) {
        if (job.hasTasks() && job.progress().failed() > 0) {
            cluster.finishedTasks(job.id()).stream()
                    .filter(Job::endedInError)
                    .findFirst()
                    .ifPresent(task -> on.add(Dependency.holdFor(task.id())));
        }
    }

    private Stream<JobId> unfinished(Predicate<String> name) {
        return lookup.state().jobs().stream()
                .filter(job ->
                        isOwn(job, name) && !job.id().isTask() && !job.spec().isRecurring())
                .map(Job::id);
    }

    /** Among the site's latest jobs, the user's last of each such name, if it has already failed. */
    private Stream<JobId> lastFailed(Predicate<String> name) {
        State state = lookup.state();
        var seen = new HashSet<String>();
        return LongStream.iterate(state.nextJobNumber() - 1, number -> number > 0, number -> number - 1)
                .limit(RECENT_JOBS)
                .mapToObj(number -> state.resolve(JobId.of(number)))
                .flatMap(id -> JobLookup.liveOrFinished(cluster, state, id).stream())
                .filter(job -> isOwn(job, name) && seen.add(job.spec().name()))
                .filter(job -> hasFailed(job) && !state.hides(job))
                .map(Job::id);
    }

    private boolean isOwn(Job job, Predicate<String> name) {
        return job.owner().uid() == context.caller().user().uid()
                && name.test(job.spec().name());
    }

    private static boolean hasFailed(Job job) {
        Outcome outcome = job.outcome();
        return outcome != null && outcome.exitStatus() != null && !outcome.succeeded();
    }

    private void checkSize(Setting option, long more) {
        if (on.size() + more + awaited > Limits.DEPENDENCIES_PER_JOB) {
            throw option.illegal("a job's limit is " + Limits.DEPENDENCIES_PER_JOB
                    + " dependencies; an array, as in afterok:12[], counts as one");
        }
    }
}
