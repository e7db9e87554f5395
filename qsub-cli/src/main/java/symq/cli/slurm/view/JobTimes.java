package symq.cli.slurm.view;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import symq.cli.status.job.JobFacts;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Usage;

/** When jobs could start, did or should, and how long they have run. Null is not known, or no limit. */
public record JobTimes(JobFacts facts) {
    /** How far a host's report of the time used may be behind. */
    private static final Duration REPORT_LAG = Duration.ofSeconds(5);

    public static @Nullable Instant eligible(Job job) {
        if (job.attempt() == null && (!job.holds().isEmpty() || job.waits().holdsBack())) {
            return null;
        }
        Instant notBefore = job.demand().notBefore();
        return notBefore != null && notBefore.isAfter(job.submitted()) ? notBefore : job.submitted();
    }

    /** One that ended without running started as it ended. */
    public static @Nullable Instant started(Job job) {
        return JobFacts.attempt(job).map(Attempt::started).orElse(job.outcome() == null ? null : job.modified());
    }

    /** For a job that waits, the expected one. */
    public @Nullable Instant start(Job job) {
        Instant started = started(job);
        return started != null ? started : facts.expectedStart(job).orElse(null);
    }

    /** For a live job, by its limit. */
    public @Nullable Instant end(Job job) {
        if (job.outcome() != null) {
            return job.modified();
        }
        Duration limit = limit(job);
        Instant start = limit == null ? null : start(job);
        return start == null ? null : start.plus(limit).plus(paused(job));
    }

    public static @Nullable Duration limit(Job job) {
        return job.spec().resources().walltime();
    }

    public Duration used(Job job) {
        Instant started = started(job);
        if (started == null) {
            return Duration.ZERO;
        }
        return job.outcome() != null || job.suspended()
                ? facts.usage(job).map(Usage::walltime).orElse(Duration.ZERO)
                : since(started).minus(paused(job));
    }

    /**
     * How long a running job has been suspended, to within {@link #REPORT_LAG}. Only its hosts count all of that, and they need
     * not be asked about a job that nothing has touched since its start.
     */
    private Duration paused(Job job) {
        Instant started = started(job);
        if (started == null || job.modified().isBefore(started.plusSeconds(1))) {
            return Duration.ZERO;
        }
        Duration lent = JobFacts.attempt(job)
                .map(Attempt::lentFor)
                .orElse(Duration.ZERO)
                .truncatedTo(ChronoUnit.SECONDS);
        return facts.usage(job)
                .map(Usage::walltime)
                .filter(Duration::isPositive)
                .map(counted -> since(started).minusSeconds(counted.toSeconds()))
                .filter(gap -> gap.compareTo(lent.plus(REPORT_LAG)) > 0)
                .orElse(lent);
    }

    public @Nullable Duration left(Job job) {
        Duration limit = limit(job);
        return limit == null ? null : limit.minusSeconds(used(job).toSeconds());
    }

    public Duration waited(Job job) {
        Instant started = started(job);
        return started == null ? since(job.submitted()) : Duration.between(job.submitted(), started);
    }

    public Duration since(Instant then) {
        return Duration.ofSeconds(facts.now().getEpochSecond() - then.getEpochSecond());
    }
}
