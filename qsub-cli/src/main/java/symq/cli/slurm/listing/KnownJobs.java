package symq.cli.slurm.listing;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.view.JobState;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.state.State;
import symq.spool.ledger.HistorySearch;

/**
 * The jobs that Slurm's controller would know: the live ones, and those that ended within {@link #MIN_JOB_AGE}. It looks
 * at the spool when it is made.
 */
public final class KnownJobs {
    public static final Duration MIN_JOB_AGE = Duration.ofMinutes(5);

    /** Stands for every task, and for a job that is no array. */
    private static final Indices WHOLE = Indices.NONE;

    private final Cluster cluster;
    private final Instant oldestEnd;
    private final boolean everyJob;
    private final JobDetails details;

    /** What was named of each job or array, by its number. */
    private final Map<Long, List<Indices>> named = new TreeMap<>();

    private KnownJobs(Caller caller, Cluster cluster, boolean everyJob, List<SlurmIds.Typed> ids) {
        this.cluster = cluster;
        this.everyJob = everyJob;
        oldestEnd = cluster.now().minus(MIN_JOB_AGE);
        var lookup = new SlurmIds(cluster);
        Map<Long, Optional<Job>> byNumber = new HashMap<>();
        for (SlurmIds.Typed id : ids) {
            byNumber.computeIfAbsent(
                            id.number(),
                            number -> lookup.find(new SlurmIds.Typed(number, null, null))
                                    .map(SlurmIds.Found::job))
                    .filter(job -> job.outcome() == null || !job.modified().isBefore(oldestEnd))
                    .ifPresent(job -> name(job.id(), id));
        }
        details = new JobDetails(caller, cluster, lookup.state());
    }

    public static KnownJobs all(Caller caller, Cluster cluster) {
        return new KnownJobs(caller, cluster, true, List.of());
    }

    /** Only these. Any that is not known is passed over. */
    public static KnownJobs named(Caller caller, Cluster cluster, List<SlurmIds.Typed> ids) {
        return new KnownJobs(caller, cluster, false, ids);
    }

    private void name(JobId found, SlurmIds.Typed typed) {
        Indices tasks = typed.tasks() != null ? typed.tasks() : found.isTask() ? Indices.of(found.index()) : WHOLE;
        named.computeIfAbsent(found.number(), _ -> new ArrayList<>()).add(tasks);
    }

    /** Whether any of the numbers that were named is known. The tasks that were named with it may not be. */
    public boolean anyNamed() {
        return !named.isEmpty();
    }

    public JobDetails details() {
        return details;
    }

    /** By id, and an array's folded row after its tasks. The history is read only for finished jobs. */
    public List<JobRow> rows(boolean withFinished) {
        var rows = new ArrayList<JobRow>();
        State state = details.state;
        for (Job job : everyJob ? state.jobs() : liveNamed(state)) {
            if (job.hasTasks()) {
                rows.addAll(JobRow.ofWaitingTasks(job, details));
            } else {
                rows.add(JobRow.of(job, details));
            }
        }
        if (withFinished && (everyJob || anyNamed())) {
            addFinished(rows, number -> everyJob || named.containsKey(number));
            rows.sort(Comparator.comparing(row -> row.job().id()));
        }
        return everyJob ? rows : rows.stream().flatMap(this::namedPart).toList();
    }

    private List<Job> liveNamed(State state) {
        return named.keySet().stream()
                .map(JobId::of)
                .flatMap(id -> Stream.concat(state.liveTasks(id).stream(), state.job(state.resolve(id)).stream()))
                .toList();
    }

    private void addFinished(List<JobRow> rows, LongPredicate wanted) {
        State state = details.state;
        cluster.searchFinished(HistorySearch.endedSince(oldestEnd), job -> {
            // One that has finished since the state was read is listed as it was then.
            if (!wanted.test(job.id().number()) || state.jobOrTask(job.id()).isPresent() || state.hides(job)) {
                return;
            }
            if (!job.hasTasks()) {
                rows.add(JobRow.of(job, details));
            } else if (job.progress().deleted() > 0) {
                Indices dropped = neverStarted(job);
                if (!dropped.none()) {
                    rows.add(JobRow.ofTasks(job, dropped, JobState.CANCELLED, details));
                }
            }
        });
    }

    /** The history has no record of these, but for the array's own. */
    private Indices neverStarted(Job array) {
        return array.hasStarted()
                ? array.indices()
                        .minus(Indices.of(cluster.finishedTasks(array.id()).stream()
                                .mapToInt(task -> task.id().index())))
                : array.indices();
    }

    private Stream<JobRow> namedPart(JobRow row) {
        JobId id = row.job().id();
        List<Indices> wanted = named.getOrDefault(id.number(), List.of());
        Indices tasks = row.tasks();
        if (wanted.contains(WHOLE)) {
            return Stream.of(row);
        }
        if (tasks == null) {
            return Stream.of(row).filter(_ -> id.isTask() && wanted.stream().anyMatch(some -> some.has(id.index())));
        }
        Indices within = tasks.minus(wanted.stream().reduce(tasks, Indices::minus));
        return within.none() ? Stream.empty() : Stream.of(row.withTasks(within));
    }
}
