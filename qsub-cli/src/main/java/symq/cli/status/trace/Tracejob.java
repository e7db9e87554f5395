package symq.cli.status.trace;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.command.Syntax;
import symq.cli.status.layout.Dates;
import symq.cli.status.layout.Page;
import symq.model.event.Happening;
import symq.model.job.Job;
import symq.model.site.Site;
import symq.model.text.OsText;

/** Tells what has happened to jobs, from the ledger. */
public final class Tracejob {
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("MM/dd/uuuu HH:mm:ss", Locale.US);

    public static final Syntax SYNTAX = Syntax.of(
                    "tracejob",
                    "tracejob [-n DAYS] [-v] [-a] [-l] [-m] [-s] ID...",
                    "Tells what has happened to jobs, live or finished. The letter is the log that PBS would have the"
                            + " line in: S server, L scheduler, M host, A accounting.")
            .option("-n", "DAYS", "only the last so many days, not the job's whole life")
            .flag("-v", "add the host that wrote each entry")
            .flag("-a", "leave out A lines")
            .flag("-l", "leave out L lines")
            .flag("-m", "leave out M lines")
            .flag("-s", "leave out S lines")
            .flag("-q", "ignored: there are no missing logs to be quiet about")
            .flag("-z", "ignored: no line is filtered")
            .unsupported("-p", "another PBS_HOME")
            .unsupported("-w", "wrapping")
            .unsupported("-f", "filtering by kind of event")
            .unsupported("-c", "a limit on repeats")
            .examples("tracejob 12", "tracejob -v '14[3]'")
            .build();

    private Tracejob() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> trace(caller, cluster, arguments));
    }

    private static int trace(Caller caller, Cluster cluster, Arguments arguments) {
        if (arguments.operands().isEmpty()) {
            throw Failure.usage("no job id given");
        }
        Instant since = arguments
                .value("-n")
                .map(days -> cluster.now().minus(days(days)))
                .orElse(Instant.MIN);
        var lookup = new JobLookup(cluster);
        return Failure.tryEach(caller, arguments.operands(), operand -> {
            Job job = lookup.job(lookup.find(operand));
            Site site = lookup.state().site();
            var lines = new EventLines(job, site.name(), site.catalog());
            var page = new Page(caller);
            page.add("\nJob: " + job.id().on(lines.siteName()) + "\n").endLine();
            cluster.story(job.id()).stream()
                    .filter(happening -> !happening.time().isBefore(since))
                    .forEach(happening -> print(page, lines, happening, arguments, Dates.of(caller)));
            page.send();
        });
    }

    private static void print(Page page, EventLines lines, Happening happening, Arguments arguments, Dates dates) {
        for (EventLines.Line line : lines.of(happening.event(), dates)) {
            if (!arguments.has("-" + Character.toLowerCase(line.log()))) {
                page.add(STAMP.format(happening.time().atZone(dates.zone())) + "  " + line.log() + "    ")
                        .add(OsText.printable(
                                line.text() + (arguments.has("-v") ? " [" + happening.writer() + "]" : "")))
                        .endLine();
            }
        }
    }

    private static Duration days(String text) {
        return Duration.ofDays(Digits.between(text, 1, 99_999)
                .orElseThrow(() ->
                        new Failure(Failure.USAGE, "illegal -n value: expected a number of days, from 1 to 99999")));
    }
}
