package symq.cli.control;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.model.Limits;
import symq.model.job.JobId;
import symq.model.request.Refusal;
import symq.model.request.Request;

/** The live jobs that a command names, and the exit status so far. */
final class Targets {
    private final Caller caller;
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
                JobId id = liveJob(lookup, operand);
                live.add(id);
                if (lookup.state().job(id).orElseThrow().attempt() != null) {
                    started.add(id);
                }
            } catch (Failure failure) {
                status = failure.report(caller);
            }
        }
        siteName = lookup.state().site().name();
    }

    List<JobId> jobs() {
        return List.copyOf(live);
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
            for (Refusal refusal : cluster.ask(request.apply(jobs())).refusals()) {
                status = failure(refusal).report(caller);
                if (refusal.job() == null) {
                    started.clear();
                } else {
                    started.remove(refusal.job());
                }
            }
        }
        return status;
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

    private static JobId liveJob(JobLookup lookup, String operand) {
        JobId id = lookup.find(operand);
        if (lookup.state().hasFinished(id)) {
            throw JobLookup.about(
                    Refusal.Code.JOB_FINISHED, id.on(lookup.state().site().name()));
        }
        return id;
    }
}
