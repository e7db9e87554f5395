package symq.cli.status.job;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import symq.cli.status.layout.Dates;
import symq.cli.wording.ChunkWords;
import symq.cli.wording.EndWords;
import symq.cli.wording.PreemptionWords;
import symq.cli.wording.Remarks;
import symq.cli.wording.WaitWords;
import symq.model.job.Application;
import symq.model.job.ArraySpec;
import symq.model.job.Attempt;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.job.TaskHosts;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.state.State;
import symq.model.text.Names;
import symq.planner.rules.Wait;
import symq.planner.scheduling.WaitForecast;

/** The {@code comment} attribute: what has become of a job, and why. */
public final class Comment {
    private static final int HOSTS_NAMED = 5;

    private Comment() {}

    public static Optional<String> of(Job job, JobFacts facts, Dates dates) {
        Instant now = facts.now();
        List<String> clauses = new ArrayList<>();
        Outcome outcome = job.outcome();
        Attempt attempt = job.attempt();
        if (outcome != null) {
            clauses.add(ending(job, outcome, facts, dates));
        } else if (job.spec().isRecurring()) {
            Recurrence.of(job, facts, dates).map(Recurrence::comment).ifPresent(clauses::add);
        } else if (attempt == null || attempt.stranded()) {
            clauses.addAll(waiting(job, facts, dates));
            if (job.phase(now) == Job.Phase.QUEUED) {
                facts.forecast(job).ifPresent(forecast -> clauses.add("Not Running: " + reason(forecast.why(), dates)));
            } else if (job.phase(now) == Job.Phase.RUNNING
                    && !facts.live().startable(job, 1).isEmpty()) {
                facts.forecast(job)
                        .ifPresent(forecast -> clauses.add("the next waits: " + reason(forecast.why(), dates)));
            }
        } else {
            clauses.add(run(attempt, facts, dates));
            Optional.ofNullable(attempt.stop()).map(EndWords::stopping).ifPresent(clauses::add);
            if (job.suspended() && attempt.suspendedBy() != null) {
                clauses.add("suspended by " + attempt.suspendedBy());
            }
            SilentHost.of(facts.live(), job).ifPresent(silence -> clauses.add(silence.text(dates.zone())));
        }
        clauses.addAll(PreemptionWords.on(facts.siteName()).ofRun(job));
        if (!job.setbacks().isEmpty()) {
            int count = job.setbacks().size();
            clauses.add("Job requeued" + (count == 1 ? "" : " " + count + " times") + ": "
                    + Remarks.of(job.setbacks().getLast().cause(), facts.siteName()));
        }
        return clauses.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", clauses));
    }

    /** Of an array that is under way. */
    public static Optional<String> barredHosts(Job array, State state) {
        List<TaskHosts.Streak> barred = state.hostsBarredTo(array);
        if (barred.isEmpty() || array.outcome() != null) {
            return Optional.empty();
        }
        int failures = barred.stream().mapToInt(TaskHosts.Streak::failures).sum();
        return Optional.of("no more of its tasks go to %s, where %d in a row failed at once; qrls %d undoes that"
                .formatted(
                        Names.hosts(barred.stream().map(TaskHosts.Streak::host).toList(), HOSTS_NAMED),
                        failures,
                        array.id().number()));
    }

    static String reason(Wait why, Dates dates) {
        Instant until = why.until();
        return WaitWords.reason(why) + (until == null ? "" : " (until " + dates.inComment(until) + ")");
    }

    /** The lines of {@code qstat --why}, by their labels. */
    public static Map<String, String> explained(WaitForecast forecast, Dates dates) {
        var lines = new LinkedHashMap<String, String>();
        lines.put("why", reason(forecast.why(), dates));
        if (!WaitWords.remedy(forecast.why()).isEmpty()) {
            lines.put("change", WaitWords.remedy(forecast.why()));
        }
        Instant start = forecast.start();
        lines.put("start", start == null ? "not known" : "about " + dates.inComment(start));
        return lines;
    }

    /** What is to follow the name of a job that nobody has held, and that will not start until somebody acts. */
    public static Optional<String> needOfPerson(Job job, State state) {
        return RelatedJobs.neverStarts(job, state).or(() -> heldForAccount(job));
    }

    /** The hold is a user's only so that its owner can release it. */
    private static Optional<String> heldForAccount(Job job) {
        if (!job.holds().equals(List.of(Hold.USER)) || job.setbacks().isEmpty()) {
            return Optional.empty();
        }
        return job.setbacks().getLast().cause() instanceof Cause.LaunchFailed(String host, String reason)
                        && reason.equals(
                                PartEnd.LaunchFailed.noAccount(job.owner()).reason())
                ? Optional.of("is held until qrls; first have an account made for %s on %s, with uid %d"
                        .formatted(job.owner().name(), host, job.owner().uid()))
                : Optional.empty();
    }

    private static List<String> waiting(Job job, JobFacts facts, Dates dates) {
        List<String> clauses = new ArrayList<>();
        Optional<String> forAccount = heldForAccount(job);
        if (forAccount.isPresent()) {
            clauses.add("Job " + forAccount.get());
        } else if (!job.holds().isEmpty()) {
            String holders = job.holds().stream()
                    .map(hold -> hold.name().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(" and "));
            String why = job.whySetAside();
            clauses.add("Job held by " + holders + (why == null ? ", until qrls" : ", until qrls -h s: " + why));
        }
        clauses.addAll(RelatedJobs.waiting(job, facts.live()));
        Instant notBefore = job.spec().demand().notBefore();
        if (notBefore != null && notBefore.isAfter(facts.now())) {
            clauses.add("Job waits for its start time, " + dates.inComment(notBefore));
        }
        Attempt stranded = job.attempt();
        if (stranded != null) {
            clauses.add(
                    "Host " + stranded.primary().host() + " is lost, so the job runs again unless it comes back first");
        }
        return clauses;
    }

    private static String ending(Job job, Outcome outcome, JobFacts facts, Dates dates) {
        Attempt attempt = job.attempt();
        boolean ran = !(outcome.ending() instanceof Ending.NotRun);
        String how = outcome.succeeded() ? "finished" : "failed";
        return switch (job.kind()) {
                    case Application _ when ran -> "Application " + how;
                    case ArraySpec _ when ran -> "Job Array " + how;
                    case JobKind.Recurring _ -> "Job recurs no more";
                    default ->
                        ran && attempt != null
                                ? run(attempt, facts, dates) + " and " + EndWords.verb(job, outcome)
                                : "Job did not run";
                }
                + EndWords.reason(job, outcome, facts.siteName());
    }

    private static String run(Attempt attempt, JobFacts facts, Dates dates) {
        return "Job run at " + dates.inComment(attempt.started()) + " on "
                + ChunkWords.execVnode(attempt.slices(), facts.catalog());
    }
}
