package symq.cli.status.qstat;

import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.cli.status.job.JobFacts;
import symq.cli.status.layout.Attributes;
import symq.cli.status.layout.Dates;
import symq.cli.status.layout.Page;
import symq.cli.status.selection.Repeats;
import symq.cli.wording.EndWords;
import symq.cli.wording.ShortEnding;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Outcome;
import symq.model.text.OsText;
import symq.model.text.Times;

/** {@code qstat --ended} and {@code --failed}: a line for each finished job, on how it ended. */
final class EndedLayout {
    private static final String NONE = "--";
    private static final int TIME_WIDTH = 8;
    private static final int WHEN_WIDTH = 11;
    private static final DateTimeFormatter WHEN = DateTimeFormatter.ofPattern("MM-dd HH:mm", Locale.US);

    private EndedLayout() {}

    /** Columns are as wide as their cells, so that the reason has the rest of the line. */
    static void print(Page page, List<Job> jobs, Repeats repeats, JobFacts facts, Dates dates, boolean wide) {
        int longestText = wide ? 64 : 16;
        int id = facts.idWidth(jobs, "Job id".length());
        int name = width(jobs, "Name", JobFacts::nameAsOneWord, longestText);
        int user = width(jobs, "User", job -> job.owner().name(), longestText);
        int ending = width(jobs, "Ending", job -> ShortEnding.of(outcome(job)), Integer.MAX_VALUE);
        int host = width(jobs, "Host", EndedLayout::host, Integer.MAX_VALUE);
        page.left("Job id", id)
                .left("Name", name)
                .left("User", user)
                .left("Ending", ending)
                .left("Host", host);
        page.left("Run time", TIME_WIDTH)
                .left("Ended", WHEN_WIDTH)
                .add("Reason")
                .endLine();
        IntStream.of(id, name, user, ending, host, TIME_WIDTH, WHEN_WIDTH)
                .forEach(width -> page.left("-".repeat(width), width));
        page.add("------").endLine();
        for (Job job : jobs) {
            page.left(facts.id(job), id)
                    .left(JobFacts.nameAsOneWord(job), name)
                    .left(job.owner().name(), user)
                    .left(ShortEnding.of(outcome(job)), ending)
                    .left(host(job), host)
                    .whole(runTime(job), TIME_WIDTH)
                    .left(WHEN.format(job.modified().atZone(dates.zone())), WHEN_WIDTH);
            Optional<String> again = repeats.of(job).map(repeat -> "run again as " + repeat);
            Stream.concat(again.stream(), reason(job, facts).stream())
                    .reduce((one, other) -> one + "; " + other)
                    .ifPresent(reason -> page.add(OsText.printable(reason) + " "));
            page.endRow();
        }
    }

    /** What the table has and the other attributes lack. */
    static void addTo(Attributes all, Job job, JobFacts facts) {
        all.add("ending", ShortEnding.of(outcome(job)));
        all.add("ending_reason", reason(job, facts).orElse(null));
    }

    private static Optional<String> reason(Job job, JobFacts facts) {
        return Optional.of(EndWords.reason(job, outcome(job), facts.siteName()))
                .filter(reason -> !reason.isEmpty())
                .map(reason -> reason.substring(": ".length()));
    }

    private static String host(Job job) {
        Attempt attempt = job.attempt();
        if (attempt == null) {
            return NONE;
        }
        int others = attempt.parts().size() - 1;
        return attempt.primary().host() + (others == 0 ? "" : "+" + others);
    }

    private static String runTime(Job job) {
        return job.attempt() == null ? NONE : Times.format(outcome(job).usage().walltime());
    }

    private static Outcome outcome(Job job) {
        return Objects.requireNonNull(job.outcome());
    }

    private static int width(List<Job> jobs, String heading, Function<Job, String> cell, int most) {
        int longest = jobs.stream()
                .mapToInt(job -> OsText.printable(cell.apply(job)).length())
                .max()
                .orElse(0);
        return Math.clamp(longest, heading.length(), most);
    }
}
