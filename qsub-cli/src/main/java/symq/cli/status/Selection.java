package symq.cli.status;

import java.time.Instant;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.request.Refusal;

/** The jobs that {@code qstat}'s operands and options pick, each once. A bad operand is reported and passed over. */
final class Selection {
    private final Cluster cluster;
    private final JobLookup lookup;
    private final boolean history;
    private final Predicate<Job> wanted;
    private final Map<JobId, Job> picked = new LinkedHashMap<>();
    private int status;

    Selection(Caller caller, Cluster cluster, Arguments arguments, Instant now) {
        this.cluster = cluster;
        lookup = new JobLookup(cluster);
        history = arguments.has("-x") || arguments.has("-H");
        wanted = filter(arguments, now);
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
            Job job = job(lookup.find(operand));
            if (wanted.test(job)) {
                picked.putIfAbsent(job.id(), job);
            }
        } else if ((isQueue || at == 0) && (at < 0 || JobLookup.isServer(operand.substring(at + 1), lookup.state()))) {
            pickAll(wanted.and(job -> !isQueue || job.queue().equals(queue)));
        } else {
            throw JobLookup.about(Refusal.Code.UNKNOWN_QUEUE, operand);
        }
    }

    private Job job(JobId id) {
        Optional<Job> live = lookup.state().job(id);
        if (live.isEmpty() && !history) {
            throw new Failure(
                    Refusal.Code.JOB_FINISHED.exitStatus(),
                    id.on(siteName()) + " Job has finished, use -x or -H to obtain historical job information");
        }
        return live.or(() -> cluster.finished(id))
                .orElseThrow(() -> JobLookup.about(Refusal.Code.UNKNOWN_JOB, id.on(siteName())));
    }

    private void pickAll(Predicate<Job> filter) {
        Collection<Job> jobs = lookup.state().jobs();
        if (history) {
            Map<JobId, Job> byId = new TreeMap<>();
            jobs.forEach(job -> byId.put(job.id(), job));
            // A job may have finished since the state was read.
            cluster.forEachFinished(job -> byId.compute(job.id(), (_, _) -> filter.test(job) ? job : null));
            jobs = byId.values();
        }
        jobs.stream().filter(filter).forEach(job -> picked.putIfAbsent(job.id(), job));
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
