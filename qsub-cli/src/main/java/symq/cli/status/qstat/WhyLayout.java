package symq.cli.status.qstat;

import java.util.List;
import java.util.Optional;
import symq.cli.status.job.Comment;
import symq.cli.status.job.JobFacts;
import symq.cli.status.job.PreemptionStatus;
import symq.cli.status.job.SilentHost;
import symq.cli.status.layout.Dates;
import symq.cli.status.layout.Page;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.site.Host;
import symq.model.state.State;
import symq.model.text.OsText;
import symq.planner.scheduling.WaitForecast;

/** {@code qstat --why}: why each job waits, what would change that, and when it should start. */
final class WhyLayout {
    private WhyLayout() {}

    static void print(Page page, List<Job> jobs, JobFacts facts, Dates dates) {
        for (Job job : jobs) {
            WaitForecast forecast = facts.forecast(job).orElse(null);
            page.add(OsText.printable(facts.id(job) + " (" + job.spec().name() + "), state " + facts.state(job)))
                    .endLine();
            SilentHost silence = SilentHost.of(facts.live(), job).orElse(null);
            String stopped = stoppedHostOf(job, facts.live()).orElse(null);
            var preemption = new PreemptionStatus(job, facts, dates);
            if (silence != null) {
                say(page, "why", silence.news(dates.zone()));
                say(page, "change", silence.remedy());
            } else if (stopped != null) {
                say(page, "why", "host " + stopped + " has been stopped, so the job's end there is not heard");
                say(page, "change", "symq start on " + stopped);
            } else if (!preemption.explained().isEmpty()) {
                preemption.explained().forEach((label, text) -> say(page, label, text));
            } else if (forecast == null) {
                say(page, "why", Comment.of(job, facts, dates).orElse("Job is not waiting"));
                // Holds are on the whole array.
                JobId held = job.id().isTask() ? job.id().array() : job.id();
                boolean isHeld = !job.holds().isEmpty() && job.outcome() == null;
                say(
                        page,
                        "change",
                        isHeld ? (job.whySetAside() == null ? "qrls " : "qrls -h s ") + held.on(facts.siteName()) : "");
            } else {
                Comment.explained(forecast, dates).forEach((label, text) -> say(page, label, text));
                preemption
                        .whyNoneGivesWay()
                        .filter(_ -> forecast.why().cause().isLackOfRoom())
                        .ifPresent(text -> say(page, "others", text));
                preemption.whyQueuedAgain().ifPresent(text -> say(page, "before", text));
            }
            if (job.id().isArray()) {
                Comment.barredHosts(job, facts.live())
                        .filter(_ -> forecast != null)
                        .ifPresent(text -> say(page, "hosts", text));
                SilentHost.notes(facts.live(), job.id()::equals, dates.zone())
                        .values()
                        .forEach(note -> say(page, "silent", note));
            }
        }
    }

    private static Optional<String> stoppedHostOf(Job job, State state) {
        return JobFacts.attempt(job).filter(_ -> job.outcome() == null).stream()
                .flatMap(attempt -> attempt.parts().stream())
                .filter(part -> part.end() == null)
                .flatMap(part -> state.host(part.host()).stream())
                .filter(host -> host.contact() == Host.Contact.STOPPED)
                .map(Host::name)
                .findFirst();
    }

    private static void say(Page page, String label, String text) {
        if (!text.isEmpty()) {
            page.add("    %-7s %s".formatted(label + ":", OsText.printable(text)))
                    .endLine();
        }
    }
}
