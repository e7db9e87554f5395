package symq.cli.status;

import java.time.Instant;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.model.State;
import symq.model.job.Indices;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.request.Refusal;

/** The jobs that {@code qstat}'s operands and options pick, each once. A bad operand is reported and passed over. */
final class Selection {
    private final Cluster cluster;
    private final JobLookup lookup;
    private final boolean history;
    private final boolean withTasks;
    private final TaskRows rows;
    private final Caller caller;
    private final Predicate<Job> wanted;
    private final Map<JobId, Job> picked = new LinkedHashMap<>();
    private int status;

    Selection(Caller caller, Cluster cluster, Arguments arguments, Instant now) {
        this.cluster = cluster;
        lookup = new JobLookup(cluster);
        history = arguments.has("-x") || arguments.has("-H");
        this.caller = caller;
        withTasks = arguments.has("-t");
        rows = new TaskRows(cluster);
        boolean onlyArrays = arguments.has("-J");
        wanted = filter(arguments, now)
                .and(job ->
                        !onlyArrays || (withTasks ? job.id().isTask() : job.id().isArray()));
        if (arguments.operands().isEmpty()) {
            pickAll(wanted);
        }
        for (String operand : arguments.operands()) {
            try {
                pick(operand);
            } catch (Failure failure) {
                status = failure.report(caller);
            }
        }
    }

    List<Job> jobs() {
        return List.copyOf(picked.values());
    }

    State state() {
        return lookup.state();
    }

    String siteName() {
        return lookup.state().site().name();
    }

    /** That of the last bad operand. */
    int status() {
        return status;
    }

    private void pick(String operand) {
        int at = operand.indexOf('@');
        String queue = at < 0 ? operand : operand.substring(0, at);
        boolean isQueue = lookup.state().queue(queue).isPresent();
        if (operand.isEmpty() || (!isQueue && Character.isDigit(operand.charAt(0)))) {
            JobLookup.Named named = lookup.named(operand);
            Job job = job(named.id());
            Indices range = named.range();
            if (range == null) {
                pick(job, wanted);
            } else {
                pickTasks(job, lookup.tasksIn(job.id(), range), wanted);
            }
        } else if ((isQueue || at == 0) && (at < 0 || JobLookup.isServer(operand.substring(at + 1), lookup.state()))) {
            pickAll(wanted.and(job -> !isQueue || job.queue().equals(queue)));
        } else {
            throw JobLookup.about(Refusal.Code.UNKNOWN_QUEUE, operand);
        }
    }

    private Job job(JobId id) {
        // A task is shown for as long as its array is.
        if (!history && lookup.state().job(id.isTask() ? id.array() : id).isEmpty()) {
            throw new Failure(
                    Refusal.Code.JOB_FINISHED.exitStatus(),
                    id.on(siteName()) + " Job has finished, use -x or -H to obtain historical job information");
        }
        return lookup.job(id);
    }

    private void pick(Job job, Predicate<Job> filter) {
        if (filter.test(job)) {
            picked.putIfAbsent(job.id(), job);
        }
        if (!withTasks || !job.id().isArray()) {
            return;
        }
        // A listing of one user, or of running jobs, is spared the millions that it would not show.
        if (job.application() != null || filter.test(job.task(0)) || filter.test(job.droppedTask(0))) {
            pickTasks(job, job.indices(), filter);
        } else {
            lookup.state().liveTasks(job.id()).forEach(task -> pick(task, filter));
        }
    }

    private void pickTasks(Job array, Indices indices, Predicate<Job> filter) {
        try {
            rows.of(lookup.state(), array, indices).filter(filter).forEach(task -> picked.putIfAbsent(task.id(), task));
        } catch (Failure tooMany) {
            status = tooMany.report(caller);
        }
    }

    private void pickAll(Predicate<Job> filter) {
        Collection<Job> jobs = lookup.state().jobs();
        if (history) {
            Map<JobId, Job> byId = new TreeMap<>();
            jobs.forEach(job -> byId.put(job.id(), job));
            // A job may have finished since the state was read.
            cluster.forEachFinished(job -> {
                if (!job.id().isTask()) {
                    byId.compute(job.id(), (_, _) -> job.id().isArray() || filter.test(job) ? job : null);
                } else if (withTasks) {
                    rows.remember(job);
                }
            });
            jobs = byId.values();
        }
        jobs.stream().filter(job -> !job.id().isTask()).forEach(job -> pick(job, filter));
    }

    private static Predicate<Job> filter(Arguments arguments, Instant now) {
        Set<String> users = arguments.values("-u").stream()
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .map(user -> user.replaceFirst("@.*", "").strip())
                .collect(Collectors.toSet());
        Set<Job.Phase> phases = EnumSet.noneOf(Job.Phase.class);
        if (arguments.has("-i")) {
            phases.addAll(List.of(Job.Phase.QUEUED, Job.Phase.HELD, Job.Phase.WAITING, Job.Phase.EXITING));
        }
        if (arguments.has("-r")) {
            phases.add(Job.Phase.RUNNING);
        }
        if (arguments.has("-H")) {
            phases.add(Job.Phase.FINISHED);
        }
        return job -> (users.isEmpty() || users.contains(job.owner().name()))
                && (phases.isEmpty() || phases.contains(job.phase(now)));
    }
}
