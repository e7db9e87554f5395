package symq.cli.slurm.accounting;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.Cluster;
import symq.cli.command.JobLookup;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.event.Happening;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Outcome;
import symq.model.state.State;

/** Turns jobs into runs. It reads the ledger's entries only for those jobs whose records cannot answer what was asked. */
final class Stories {
    /** A job's start and end take a moment to reach the ledger. A longer gap may be a suspension. */
    private static final Duration USUAL_LAG = Duration.ofSeconds(2);

    /** What is shown, or chosen by, that a job's record may lack. */
    enum Need {
        EARLIER_RUNS,
        SUSPENSIONS,
        RELEASES
    }

    private final Cluster cluster;
    private final State state;
    private final Set<Need> needs;
    private final Instant now;

    /** An array's has its tasks' too. */
    private final Map<JobId, List<Happening>> whole = new HashMap<>();

    private final Map<JobId, List<Happening>> own = new HashMap<>();

    Stories(Cluster cluster, State state, List<Job> jobs, Set<Need> needs, Instant now) {
        this.cluster = cluster;
        this.state = state;
        this.needs = needs;
        this.now = now;
        Set<Long> numbers = jobs.stream()
                .filter(this::needsStory)
                .map(job -> job.id().number())
                .collect(Collectors.toSet());
        for (Happening happening : numbers.isEmpty() ? List.<Happening>of() : cluster.stories(numbers)) {
            JobId subject = Happening.subject(happening.event());
            if (subject != null) {
                own.computeIfAbsent(subject, _ -> new ArrayList<>()).add(happening);
                if (subject.isTask() || subject.isArray()) {
                    whole.computeIfAbsent(subject.array(), _ -> new ArrayList<>())
                            .add(happening);
                }
            }
        }
    }

    /** Oldest first; for an array, those of its tasks that never started. */
    List<Run> runsOf(Job job) {
        List<Run> runs = Runs.of(job, own.getOrDefault(job.id(), List.of()), released(job), now);
        return job.hasTasks() ? UnstartedTasks.of(runs.getLast(), whole.getOrDefault(job.id(), List.of())) : runs;
    }

    private boolean needsStory(Job job) {
        return needs.contains(Need.RELEASES)
                || job.progress().deleted() > 0
                || (needs.contains(Need.EARLIER_RUNS) && !job.setbacks().isEmpty())
                || (needs.contains(Need.SUSPENSIONS) && mayHaveBeenSuspended(job));
    }

    private static boolean mayHaveBeenSuspended(Job job) {
        Attempt attempt = job.attempt();
        Outcome outcome = job.outcome();
        if (attempt == null) {
            return false;
        }
        Duration ran = outcome == null ? Duration.ZERO : outcome.usage().walltime();
        return attempt.suspendedBy() != null
                || attempt.lendsProcessors()
                || attempt.lentFor().isPositive()
                || job.modified().isAfter(attempt.started().plus(ran).plus(USUAL_LAG));
    }

    /** When the last job that it waited for ended, or its array was released. */
    private Instant released(Job job) {
        if (!needs.contains(Need.RELEASES)) {
            return job.submitted();
        }
        Attempt attempt = job.attempt();
        Instant latest = attempt == null ? now : attempt.started();
        Stream<Instant> ends = job.spec().depend().on().stream()
                .flatMap(condition -> JobLookup.liveOrFinished(cluster, state, condition.job()).stream())
                .filter(other -> other.outcome() != null)
                .map(Job::modified);
        Stream<Instant> releases = own.getOrDefault(job.id().array(), List.of()).stream()
                .filter(each -> each.event() instanceof Event.HoldsChanged changed
                        && changed.holds().isEmpty())
                .map(Happening::time);
        return Stream.concat(ends, releases)
                .filter(time -> !time.isAfter(latest))
                .max(Comparator.naturalOrder())
                .orElse(job.submitted());
    }
}
