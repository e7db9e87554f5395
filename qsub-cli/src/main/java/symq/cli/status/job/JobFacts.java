package symq.cli.status.job;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.cli.Cluster;
import symq.model.AttemptId;
import symq.model.agenda.Series;
import symq.model.host.Report;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.site.Budget;
import symq.model.site.Catalog;
import symq.model.state.State;
import symq.planner.scheduling.PlanExplanation;
import symq.planner.scheduling.PolicyPlanner;
import symq.planner.scheduling.WaitForecast;

/** What is shown of a job beyond its own record. Reads each host's report at most once. */
public final class JobFacts {
    private final Cluster cluster;
    private final String siteName;
    private final State live;
    private final Instant now;
    private final Map<String, Map<AttemptId, Report.Progress>> progressByHost = new HashMap<>();

    private @Nullable PlanExplanation explanation;

    public JobFacts(Cluster cluster, State live, Instant now) {
        this.cluster = cluster;
        this.live = live;
        this.siteName = live.site().name();
        this.now = now;
    }

    public String siteName() {
        return siteName;
    }

    /** The state in which the jobs were found. */
    public State live() {
        return live;
    }

    public Instant now() {
        return now;
    }

    public String id(Job job) {
        return job.id().on(siteName);
    }

    /** The width of a column that cuts none of these jobs' ids. */
    public int idWidth(List<Job> jobs, int least) {
        int longest = jobs.stream()
                .mapToInt(job -> job.id().toString().length())
                .max()
                .orElse(0);
        return Math.max(least, longest + 1 + siteName.length());
    }

    public String state(Job job) {
        return switch (job.phase(now)) {
            case QUEUED -> "Q";
            case HELD -> "H";
            case WAITING -> "W";
            case RUNNING -> job.id().isArray() ? "B" : job.suspended() ? "S" : "R";
            case EXITING -> "E";
            case FINISHED -> job.id().isTask() && live().job(job.id().array()).isPresent() ? "X" : "F";
        };
    }

    Optional<Series> series(Job job) {
        return !job.spec().isRecurring() ? Optional.empty() : live.agenda().seriesOf(job.id());
    }

    /** For a job that is waiting its turn: the planner's own account, from the plan that a manager would make now. */
    public Optional<WaitForecast> forecast(Job job) {
        if (!job.wantsStart()) {
            return Optional.empty();
        }
        if (explanation == null) {
            explanation = new PolicyPlanner().explain(live, now);
        }
        return Optional.of(explanation.of(job));
    }

    public Optional<Instant> expectedStart(Job job) {
        return forecast(job)
                .map(WaitForecast::start)
                .or(() -> series(job).filter(_ -> job.holds().isEmpty()).map(Series::next));
    }

    Optional<Payload> payload(Job job) {
        return job.outcome() == null ? cluster.payload(job) : Optional.empty();
    }

    /** The attempt that is under way, or that ended the job; a stranded one counts as queued. */
    public static Optional<Attempt> attempt(Job job) {
        return Optional.ofNullable(job.attempt()).filter(attempt -> !attempt.stranded() || job.outcome() != null);
    }

    /** Empty for a job that has not run. */
    public Optional<Usage> usage(Job job) {
        Outcome outcome = job.outcome();
        if (outcome != null) {
            return outcome.exitStatus() == null ? Optional.empty() : Optional.of(outcome.usage());
        }
        return attempt(job)
                .map(attempt -> attempt.parts().stream()
                        .flatMap(part -> progress(job, attempt, part).stream())
                        .map(JobFacts::usage)
                        .reduce(Usage.NONE, Usage::alongside));
    }

    public Optional<Integer> session(Job job) {
        return attempt(job)
                .flatMap(attempt -> progress(job, attempt, attempt.primary()))
                .flatMap(progress -> switch (progress) {
                    // 0 until its shepherd has told.
                    case Report.Running running ->
                        Optional.of(running.sessionId()).filter(id -> id > 0);
                    case Report.Ended(PartEnd.Exited exited) -> Optional.of(exited.sessionId());
                    default -> Optional.<Integer>empty();
                });
    }

    private Optional<Report.Progress> progress(Job job, Attempt attempt, Attempt.Part part) {
        PartEnd end = part.end();
        if (end != null || job.outcome() != null) {
            return Optional.ofNullable(end).map(Report.Ended::new);
        }
        return Optional.ofNullable(
                progressByHost.computeIfAbsent(part.host(), this::read).get(attempt.id()));
    }

    private Map<AttemptId, Report.Progress> read(String host) {
        Map<AttemptId, Report.Progress> byAttempt = new HashMap<>();
        cluster.report(host)
                .ifPresent(report -> report.attempts().forEach(item -> byAttempt.put(item.attempt(), item.progress())));
        return byAttempt;
    }

    private static Usage usage(Report.Progress progress) {
        return switch (progress) {
            case Report.Running running -> running.usage();
            case Report.Holding holding -> holding.usage();
            case Report.Ended(PartEnd.Exited exited) -> exited.usage();
            case Report.Ended(PartEnd.Released released) -> released.usage();
            case Report.Ended _ -> Usage.NONE;
        };
    }

    public Catalog catalog() {
        return live.site().catalog();
    }

    /** The queue that it runs or ran in, or else all that it waits in. */
    public static List<String> queues(Job job) {
        return attempt(job)
                .map(attempt -> List.of(attempt.queue()))
                .orElse(job.demand().queues());
    }

    /** Its {@link #queues}, with commas between them. */
    public static String queue(Job job) {
        List<String> queues = queues(job);
        return queues.size() == 1 ? queues.getFirst() : String.join(",", queues);
    }

    /** For a table, which programs split at blanks. */
    public static String nameAsOneWord(Job job) {
        return job.spec().name().replace(' ', '_');
    }

    public static String project(Job job) {
        return requireNonNullElse(job.demand().project(), Budget.DEFAULT_PROJECT);
    }
}
