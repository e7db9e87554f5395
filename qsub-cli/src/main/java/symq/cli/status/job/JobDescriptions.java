package symq.cli.status.job;

import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import symq.cli.Cluster;
import symq.cli.status.layout.Dates;
import symq.model.job.Job;
import symq.model.state.State;
import symq.planner.scheduling.WaitForecast;

/** What {@code qstat} would say of the jobs at one moment, for other displays. The text is not yet made printable. */
public final class JobDescriptions {
    private final JobFacts facts;
    private final Dates dates;

    public JobDescriptions(Cluster cluster, State state, Instant now, ZoneId zone) {
        facts = new JobFacts(cluster, state, now);
        dates = new Dates(zone);
    }

    /** The letter of the {@code S} column. */
    public String letter(Job job) {
        return facts.state(job);
    }

    /** Why a job waits, or else its comment. The first call for a queued job makes a plan. */
    public String why(Job job) {
        return forecast(job)
                .map(forecast -> Comment.reason(forecast.why(), dates))
                .or(() -> Comment.of(job, facts, dates))
                .orElse("");
    }

    public Optional<String> silence(Job job) {
        return SilentHost.of(facts.live(), job).map(silence -> silence.text(dates.zone()));
    }

    /** What {@code qstat --why} says, then the attributes of {@code qstat -f}. */
    public Map<String, String> details(Job job) {
        var details = new LinkedHashMap<String, String>();
        forecast(job).ifPresent(forecast -> details.putAll(Comment.explained(forecast, dates)));
        new JobAttributes(facts, dates).of(job).forEach((name, value) -> details.put(name, value.text()));
        return details;
    }

    private Optional<WaitForecast> forecast(Job job) {
        return job.phase(facts.now()) == Job.Phase.QUEUED ? facts.forecast(job) : Optional.empty();
    }
}
