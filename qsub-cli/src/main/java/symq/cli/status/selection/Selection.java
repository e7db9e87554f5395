package symq.cli.status.selection;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.wording.PbsError;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.job.Application;
import symq.model.job.Job;
import symq.model.state.State;

/** The jobs that a command's operands and options pick, each once. A bad operand is reported and passed over. */
public final class Selection {
    /**
     * @param history whether a listing has finished jobs
     * @param namedHistory whether a finished job may be named
     * @param withTasks the arrays whose tasks are looked at too
     */
    public record Scope(boolean history, boolean namedHistory, Predicate<Job> withTasks, Predicate<Job> wanted) {}

    private final Cluster cluster;
    private final JobLookup lookup;
    private final Scope scope;
    private final TaskRows rows;
    private final Caller caller;
    private final JobRows picked = new JobRows();
    private int status;

    public Selection(Caller caller, Cluster cluster, List<String> operands, Scope scope) {
        this.caller = caller;
        this.cluster = cluster;
        this.scope = scope;
        lookup = new JobLookup(cluster);
        rows = new TaskRows(cluster);
        if (operands.isEmpty()) {
            pickAll(scope.wanted());
        }
        for (String operand : operands) {
            try {
                pick(operand);
            } catch (Failure failure) {
                status = failure.report(caller);
            }
        }
    }

    public List<Job> jobs() {
        return Collections.unmodifiableList(picked);
    }

    public State state() {
        return lookup.state();
    }

    public String siteName() {
        return lookup.state().site().name();
    }

    /** That of the last bad operand. */
    public int status() {
        return status;
    }

    private void pick(String operand) {
        if (Destinations.namesJob(operand, lookup.state())) {
            JobLookup.Named named = lookup.named(operand);
            Job job = job(named.id());
            Indices range = named.range();
            if (range == null) {
                pick(job, scope.wanted());
            } else {
                pickTasks(job, lookup.tasksIn(job.id(), range), scope.wanted());
            }
        } else {
            pickAll(scope.wanted().and(Destinations.jobs(operand, lookup.state())));
        }
    }

    private Job job(JobId id) {
        // A task is shown for as long as its array is.
        if (!scope.namedHistory()
                && lookup.state().job(id.isTask() ? id.array() : id).isEmpty()) {
            throw new Failure(
                    PbsError.JOB_FINISHED.exitStatus(),
                    id.on(siteName()) + " Job has finished, use -x or -H to obtain historical job information");
        }
        Job job = lookup.job(id);
        if (lookup.state().hides(job)) {
            throw JobLookup.about(PbsError.UNKNOWN_JOB, job.id().on(siteName()));
        }
        return job;
    }

    private void pick(Job job, Predicate<Job> filter) {
        if (filter.test(job)) {
            picked.addJob(job);
        }
        if (!job.id().isArray() || !scope.withTasks().test(job)) {
            return;
        }
        // A listing of one user, or of running jobs, is spared the millions that it would not show.
        if (job.kind() instanceof Application || filter.test(job.task(0)) || filter.test(job.droppedTask(0))) {
            pickTasks(job, job.indices(), filter);
        } else {
            lookup.state().liveTasks(job.id()).forEach(task -> pick(task, filter));
        }
    }

    private void pickTasks(Job array, Indices indices, Predicate<Job> filter) {
        try {
            IntFunction<Job> task = rows.of(lookup.state(), array, indices);
            picked.addTasks(array.id(), indices.stream().filter(index -> filter.test(task.apply(index))), task);
        } catch (Failure tooMany) {
            status = tooMany.report(caller);
        }
    }

    private void pickAll(Predicate<Job> filter) {
        Collection<Job> jobs = lookup.state().jobs();
        if (scope.history()) {
            Map<JobId, Job> byId = new TreeMap<>();
            jobs.forEach(job -> byId.put(job.id(), job));
            // A job may have finished since the state was read.
            cluster.forEachFinished(job -> {
                if (!job.id().isTask()) {
                    byId.compute(job.id(), (_, _) -> job.id().isArray() || filter.test(job) ? job : null);
                } else if (scope.withTasks().test(job)) {
                    rows.remember(job);
                }
            });
            jobs = byId.values();
        }
        jobs.stream()
                .filter(job -> !job.id().isTask() && !lookup.state().hides(job))
                .forEach(job -> pick(job, filter));
    }

    /** From the values of {@code -u}; with none, or Grid Engine's {@code *}, every job. */
    public static Predicate<Job> ownedBy(List<String> lists) {
        Set<String> users = lists.stream()
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .map(user -> user.split("@", 2)[0].strip())
                .collect(Collectors.toSet());
        return job -> users.isEmpty()
                || users.contains("*")
                || users.contains(job.owner().name());
    }
}
