package symq.cli.control;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.model.Limits;
import symq.model.State;
import symq.model.job.Indices;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.request.Refusal;
import symq.model.request.Request;

/** The live jobs that a command names, and the exit status so far. */
final class Targets {
    /** Some of an array's tasks, of which at least one has not finished. */
    record Range(JobId array, Indices tasks, String shown, List<JobId> started) {
        Failure badState(String detail) {
            Failure plain = JobLookup.about(Refusal.Code.BAD_STATE, shown);
            return new Failure(plain.status(), plain.getMessage() + ": " + detail);
        }
    }

    private final Caller caller;
    private final List<Range> ranges = new ArrayList<>();
    private final Set<JobId> live = new LinkedHashSet<>();
    private final Set<JobId> started = new LinkedHashSet<>();
    private final String siteName;
    private int status;

    /** Reports at once each operand that names no live job. */
    Targets(Caller caller, Cluster cluster, List<String> operands) {
        if (operands.isEmpty()) {
            throw Failure.usage("no job id given");
        }
        if (operands.size() > Limits.JOBS_PER_REQUEST) {
            throw new Failure(
                    Failure.USAGE, operands.size() + " job ids given; the limit is " + Limits.JOBS_PER_REQUEST);
        }
        this.caller = caller;
        var lookup = new JobLookup(cluster);
        for (String operand : operands) {
            try {
                add(lookup, lookup.named(operand));
            } catch (Failure failure) {
                status = failure.report(caller);
            }
        }
        siteName = lookup.state().site().name();
    }

    /** With the started tasks of arrays, and the arrays of ranges. */
    List<JobId> jobs() {
        return Stream.of(live.stream(), ranges.stream().map(Range::array), started.stream())
                .flatMap(ids -> ids)
                .distinct()
                .toList();
    }

    /** Those that had been started, less any for which the request was refused. */
    List<JobId> started() {
        return List.copyOf(started);
    }

    String shown(JobId id) {
        return id.on(siteName);
    }

    int status() {
        return status;
    }

    /** Sends the request, unless no job is left for it, and returns the exit status. */
    int ask(Cluster cluster, Function<List<JobId>, Request> request) {
        if (!live.isEmpty()) {
            send(cluster, request.apply(List.copyOf(live)));
        }
        return status;
    }

    /** Sends a request for each range of tasks, which may instead throw a {@link Failure}. */
    void askOfRanges(Cluster cluster, Function<Range, Request> request) {
        for (Range range : ranges) {
            try {
                send(cluster, request.apply(range));
            } catch (Failure failure) {
                status = failure.report(caller);
            }
        }
    }

    private void send(Cluster cluster, Request request) {
        for (Refusal refusal : cluster.ask(request).refusals()) {
            status = failure(refusal).report(caller);
            JobId job = refusal.job();
            if (job == null) {
                started.clear();
            } else if (job.isArray()) {
                started.removeIf(task -> task.number() == job.number());
            } else {
                started.remove(job);
            }
        }
    }

    private Failure failure(Refusal refusal) {
        JobId job = refusal.job();
        if (job == null) {
            return Failure.of(refusal.code(), refusal.detail());
        }
        Failure plain = JobLookup.about(refusal.code(), shown(job));
        return refusal.detail().isEmpty()
                ? plain
                : new Failure(plain.status(), plain.getMessage() + ": " + refusal.detail());
    }

    private void add(JobLookup lookup, JobLookup.Named named) {
        State state = lookup.state();
        JobId id = named.id();
        Job job = state.jobOrTask(id)
                .orElseThrow(() -> JobLookup.about(
                        Refusal.Code.JOB_FINISHED, id.on(state.site().name())));
        Indices range = named.range();
        Indices tasks = range == null ? job.indices() : lookup.tasksIn(id, range);
        List<Job> concerned = id.isArray()
                ? state.liveTasks(id).stream()
                        .filter(task -> tasks.has(task.id().index()))
                        .toList()
                : List.of(job);
        if (range == null) {
            live.add(id);
        } else if (concerned.isEmpty()
                && requireNonNull(job.tasks()).unstarted().within(range).none()) {
            throw JobLookup.about(Refusal.Code.JOB_FINISHED, lookup.shown(id, range));
        } else {
            ranges.add(new Range(
                    id,
                    range,
                    lookup.shown(id, range),
                    concerned.stream()
                            .filter(task -> task.attempt() != null)
                            .map(Job::id)
                            .toList()));
        }
        concerned.stream().filter(each -> each.attempt() != null).forEach(each -> started.add(each.id()));
    }
}
