package symq.cli.control;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.wording.PbsError;
import symq.cli.wording.Refusals;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.job.Job;
import symq.model.request.Answer;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.state.State;

/** The live jobs that a command names, and the exit status so far. */
final class Targets {
    /** Some of an array's tasks, of which at least one has not finished. */
    record Range(JobId array, Indices tasks, String shown, List<JobId> started) {
        Failure badState(String detail) {
            return JobLookup.about(PbsError.BAD_STATE, shown).followedBy(": " + detail);
        }
    }

    private final Caller caller;
    private final Cluster cluster;
    private final List<Range> ranges = new ArrayList<>();
    private final Map<JobId, Job> live = new LinkedHashMap<>();
    private final List<Job> finished = new ArrayList<>();
    private final Set<JobId> refused = new HashSet<>();
    private final Set<JobId> started = new LinkedHashSet<>();
    private final String siteName;
    private int status;

    /** Reports at once each operand that names no live job. */
    Targets(Caller caller, Cluster cluster, List<String> operands) {
        this(caller, cluster, operands, false);
    }

    /** @param withHistory whether finished jobs are taken too, and tasks are not */
    Targets(Caller caller, Cluster cluster, List<String> operands, boolean withHistory) {
        if (operands.isEmpty()) {
            throw Failure.usage("no job id given");
        }
        if (operands.size() > Limits.JOBS_PER_REQUEST) {
            throw new Failure(
                    Failure.USAGE, operands.size() + " job ids given; the limit is " + Limits.JOBS_PER_REQUEST);
        }
        this.caller = caller;
        this.cluster = cluster;
        var lookup = new JobLookup(cluster);
        for (String operand : operands) {
            trying(() -> {
                JobLookup.Named named = lookup.named(operand);
                if (withHistory) {
                    addWhole(lookup, named);
                } else {
                    add(lookup, named);
                }
            });
        }
        siteName = lookup.state().site().name();
    }

    /** With the started tasks of arrays, and the arrays of ranges. */
    List<JobId> jobs() {
        return Stream.of(live.keySet().stream(), ranges.stream().map(Range::array), started.stream())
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
    int ask(Function<List<JobId>, Request> request) {
        if (!live.isEmpty()) {
            report(cluster.ask(request.apply(List.copyOf(live.keySet()))));
        }
        return status;
    }

    /** Sends a request for each range of tasks, which may instead throw a {@link Failure}. */
    void askOfRanges(Function<Range, Request> request) {
        for (Range range : ranges) {
            trying(() -> report(cluster.ask(request.apply(range))));
        }
    }

    /** As {@link #askOfRanges}, but with one request for many ranges of an array, since each request costs them all. */
    void askOfJoinedRanges(BiFunction<JobId, Indices, Request> request) {
        Map<JobId, List<Indices>> byArray = ranges.stream()
                .collect(Collectors.groupingBy(
                        Range::array, LinkedHashMap::new, Collectors.mapping(Range::tasks, Collectors.toList())));
        byArray.forEach((array, parts) -> parts.stream()
                .gather(Gatherers.windowFixed(Limits.ARRAY_RANGES))
                .flatMap(Targets::joinedIfApart)
                .forEach(tasks -> report(cluster.ask(request.apply(array, tasks)))));
    }

    private static Stream<Indices> joinedIfApart(List<Indices> parts) {
        var joined = new Indices(parts.stream()
                .flatMap(part -> part.runs().stream())
                .sorted(Comparator.comparingInt(Indices.Run::first))
                .toList());
        return joined.sound() && joined.quickToSiftBy() ? Stream.of(joined) : parts.stream();
    }

    /** As {@link #ask}, where a range stands for its running tasks. */
    int askOfRunning(Function<List<JobId>, Request> request) {
        askOfRanges(range -> {
            if (range.started().isEmpty()) {
                throw range.badState("none of these tasks is running");
            }
            return request.apply(range.started());
        });
        return ask(request);
    }

    /** A {@link Failure} for one job is reported with its id, and does not stop the others. */
    void forEachLive(Consumer<Job> action) {
        for (Job job : live.values()) {
            try {
                action.accept(job);
            } catch (Failure failure) {
                status = failure.followedBy(" (" + shown(job.id()) + ")").report(caller);
            }
        }
    }

    /** By uid, the jobs that nothing has been refused for. */
    Map<Integer, List<JobId>> byOwner() {
        return Stream.concat(live.values().stream(), finished.stream())
                .filter(job -> !refused.contains(job.id()))
                .collect(Collectors.groupingBy(
                        job -> job.owner().uid(), TreeMap::new, Collectors.mapping(Job::id, Collectors.toList())));
    }

    void trying(Runnable action) {
        try {
            action.run();
        } catch (Failure failure) {
            status = failure.report(caller);
        }
    }

    void report(Answer answer) {
        Set<Optional<JobId>> seen = new HashSet<>();
        for (Refusal refusal : answer.refusals()) {
            JobId job = refusal.job();
            int its = failure(refusal).report(caller);
            // Of one job's refusals, the first gives the status.
            status = seen.add(Optional.ofNullable(job)) ? its : status;
            if (job != null && Refusals.error(refusal) != PbsError.JOB_FINISHED) {
                refused.add(job);
            }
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
            return Failure.of(refusal);
        }
        return JobLookup.about(Refusals.error(refusal), shown(job))
                .followedBy(Refusals.detail(refusal).isEmpty() ? "" : ": " + Refusals.detail(refusal));
    }

    private void addWhole(JobLookup lookup, JobLookup.Named named) {
        JobId id = named.id();
        if (id.isTask() || named.range() != null) {
            throw Failure.of(
                    PbsError.BAD_STATE, "-x is for the whole array, " + id.array() + "; delete tasks without it");
        }
        if (lookup.state().job(id).isPresent()) {
            add(lookup, named);
        } else {
            finished.add(lookup.job(id));
        }
    }

    private void add(JobLookup lookup, JobLookup.Named named) {
        State state = lookup.state();
        JobId id = named.id();
        Job job = state.jobOrTask(id)
                .orElseThrow(() -> JobLookup.about(
                        PbsError.JOB_FINISHED, id.on(state.site().name())));
        Indices range = named.range();
        Indices tasks = range == null ? job.indices() : lookup.tasksIn(id, range);
        List<Job> concerned = id.isArray()
                ? state.liveTasks(id).stream()
                        .filter(task -> tasks.has(task.id().index()))
                        .toList()
                : List.of(job);
        if (range == null) {
            live.put(id, job);
        } else if (concerned.isEmpty()
                && job.progress().unstarted().within(range).none()) {
            throw JobLookup.about(PbsError.JOB_FINISHED, lookup.shown(id, range));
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
