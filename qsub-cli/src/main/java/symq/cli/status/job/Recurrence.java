package symq.cli.status.job;

import java.util.Optional;
import symq.cli.status.layout.Attributes;
import symq.cli.status.layout.Dates;
import symq.cli.wording.Refusals;
import symq.model.JobId;
import symq.model.agenda.Firing;
import symq.model.agenda.Series;
import symq.model.job.Job;
import symq.model.job.JobKind;

/** What is shown of a live recurring job. */
record Recurrence(Job template, String cron, Series series, String siteName, Dates dates) {
    static Optional<Recurrence> of(Job job, JobFacts facts, Dates dates) {
        return job.kind() instanceof JobKind.Recurring(String cron)
                ? facts.series(job).map(series -> new Recurrence(job, cron, series, facts.siteName(), dates))
                : Optional.empty();
    }

    void addTo(Attributes all) {
        JobId latest = series.latest();
        all.add("next_firing", template.holds().isEmpty() ? dates.ctime(series.next()) : null);
        all.add("last_job", latest == null ? null : latest.on(siteName));
    }

    String comment() {
        String next = template.holds().isEmpty() ? "next on " + dates.inComment(series.next()) : "held until qrls";
        Firing.Skipped why = series.skipped();
        String skipped = why == null ? "" : "; the last firing was skipped: " + Refusals.clause(why, siteName);
        return "Job recurs at '" + cron + "', " + next + skipped;
    }
}
