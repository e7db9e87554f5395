package symq.cli.wording;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.MadeWayFor;
import symq.model.text.Names;
import symq.model.text.Times;

/**
 * Clauses that say who made way for whom, and what it cost.
 *
 * @param ids writes a job's id as the reader knows it
 */
public record PreemptionWords(Function<JobId, String> ids) {
    private static final int MOST_NAMED = 10;

    public static PreemptionWords on(String siteName) {
        return new PreemptionWords(id -> id.on(siteName));
    }

    /** What follows "made way for". */
    public String occasion(MadeWayFor occasion) {
        return switch (occasion) {
            case MadeWayFor.Job it -> "job " + ids.apply(it.job());
            case MadeWayFor.Mode(var name) -> "mode " + name;
            case MadeWayFor.Drain(var host, var by) -> "the drain of host %s by %s".formatted(host, by);
        };
    }

    public String underWay(Preemption preemption) {
        return underWay(preemption.occasion(), preemption.manner(), preemption.grace());
    }

    public String underWay(MadeWayFor occasion, Preemption.Manner manner, Duration grace) {
        return switch (manner) {
            case REQUEUE -> "making way for %s, with a grace of %s".formatted(occasion(occasion), Times.format(grace));
            case SUSPEND -> "suspended to make way for " + occasion(occasion);
        };
    }

    public String requeued(Cause.Preempted cause) {
        String work = cause.ran().isZero()
                ? " before it had begun"
                : " after a run of " + Times.format(cause.ran())
                        + (cause.warned() ? ", and had its warning signal" : ", with no warning signal");
        return "it made way for " + occasion(cause.occasion()) + work;
    }

    /** As in {@code jobs 3, 4}. */
    public String jobs(List<JobId> some) {
        return (some.size() == 1 ? "job " : "jobs ")
                + Names.some(some.stream().map(ids).toList(), MOST_NAMED);
    }

    public Optional<String> displaced(List<JobId> others) {
        return others.isEmpty() ? Optional.empty() : Optional.of(jobs(others) + " made way for it");
    }

    /** What a job's run is doing to make way, and who made way for that run. */
    public List<String> ofRun(Job job) {
        Attempt attempt = job.attempt();
        if (attempt == null) {
            return List.of();
        }
        var clauses = new ArrayList<String>();
        displaced(attempt.displaced()).ifPresent(clauses::add);
        if (attempt.lentFor().isPositive()) {
            clauses.add("it spent " + Times.format(attempt.lentFor()) + " suspended to make way");
        }
        present(job).map(this::underWay).ifPresent(clauses::add);
        return clauses;
    }

    /** All that its record tells, in one line; empty if it has had no part in a preemption. */
    public String all(Job job) {
        var clauses = new ArrayList<>(ofRun(job));
        List<Cause.Preempted> past = job.preemptions();
        if (!past.isEmpty()) {
            clauses.add(
                    (past.size() == 1 ? "" : "preempted " + past.size() + " times; last ") + requeued(past.getLast()));
        }
        return String.join("; ", clauses);
    }

    /** How a live job is making way, unless something else is ending it. */
    public static Optional<Preemption> present(Job job) {
        return Optional.ofNullable(job.attempt())
                .filter(attempt -> job.outcome() == null && attempt.stop() == null && !attempt.stranded())
                .map(Attempt::preemption);
    }

    /** The length of its runs that ended to make way, with their warning signal or without. */
    public static Duration ran(Job job, boolean warned) {
        return job.preemptions().stream()
                .filter(each -> each.warned() == warned)
                .map(Cause.Preempted::ran)
                .reduce(Duration.ZERO, Duration::plus);
    }
}
