package symq.app.admin.hosts;

import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import symq.cli.wording.PreemptionWords;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.state.State;
import symq.model.text.Times;
import symq.planner.rules.PreemptionRules;

/** What becomes of each job on a host that has been told to vacate. */
final class VacatingText {
    private VacatingText() {}

    /** @param before the jobs that were there when it was told, since the quickest have left by now */
    static List<String> lines(State state, String host, List<Job> before) {
        var rules = new PreemptionRules(state);
        var jobs = new TreeMap<JobId, Job>();
        Stream.concat(before.stream(), state.jobsOn(host).stream()).forEach(job -> jobs.put(job.id(), job));
        return jobs.values().stream()
                .map(job -> "%s (%s, of %s) %s"
                        .formatted(
                                job.id().on(state.site().name()),
                                job.spec().name(),
                                job.owner().name(),
                                state.job(job.id())
                                        .map(now -> fate(state, rules, now, host))
                                        .orElse("has ended")))
                .toList();
    }

    private static String fate(State state, PreemptionRules rules, Job job, String host) {
        Attempt attempt = job.attempt();
        if (attempt == null || attempt.partOn(host).isEmpty()) {
            return "has left, and is queued again";
        }
        Preemption preemption = attempt.preemption();
        if (attempt.ending()) {
            return PreemptionWords.present(job).filter(_ -> attempt.inGrace()).isPresent()
                    ? "is leaving, and is queued again"
                    : "is ending";
        }
        if (preemption == null) {
            return "stays: " + whyItStays(state, job, attempt);
        }
        if (!rules.isHeard(attempt)) {
            return "gives way once all its hosts are up";
        }
        if (attempt.lendsProcessors()) {
            return "is suspended until the host takes jobs again, and keeps its memory and GPUs";
        }
        Duration left = Duration.between(state.time(), preemption.since().plus(preemption.grace()));
        return "leaves %s, and is queued again".formatted(left.isPositive() ? "within " + Times.format(left) : "now");
    }

    private static String whyItStays(State state, Job job, Attempt attempt) {
        if (attempt.suspendedBy() != null) {
            return attempt.suspendedBy() + " has suspended it";
        }
        if (attempt.stranded()) {
            return "its hosts are silent";
        }
        if (state.agenda().behind(job.queue()).isPresent()) {
            return "it is in reservation " + job.queue();
        }
        if (!job.demand().preemptible()
                && state.queue(job.queue())
                        .map(queue -> queue.givingWay().manner())
                        .isEmpty()) {
            return "it is not preemptible, and queue " + job.queue() + " has no preempt";
        }
        return job.spec().rerunnable()
                ? "it has been queued again " + Limits.REQUEUES_PER_JOB + " times, which is the limit"
                : "it is not rerunnable";
    }
}
