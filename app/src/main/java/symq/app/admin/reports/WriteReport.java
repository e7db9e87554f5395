package symq.app.admin.reports;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.accounting.Accounts;
import symq.accounting.Filter;
import symq.accounting.IndexException;
import symq.accounting.Period;
import symq.accounting.report.ChartedRun;
import symq.accounting.report.ReportInput;
import symq.accounting.report.ReportPage;
import symq.accounting.report.Span;
import symq.app.admin.subcommand.OutputFile;
import symq.app.admin.subcommand.Subcommand;
import symq.app.cluster.SpoolCluster;
import symq.app.session.Session;
import symq.cli.command.Failure;
import symq.cli.usage.IndexingProgress;
import symq.cli.usage.RunningGpuUse;
import symq.cli.wording.Remarks;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.store.Ticker;

@Command(
        name = "report",
        description = "Write one self-contained page of charts: load, GPUs, fields, waits and usage.",
        footer = {
            "  symq report --html all.html",
            "  symq report --html month.html --month last",
            "  symq report --html week.html --since 7d"
        })
public final class WriteReport extends Subcommand {
    @Option(
            names = "--html",
            required = true,
            paramLabel = "FILE",
            description = "Where to write the page; - for stdout.")
    String html = "";

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "2027-01-15, 2027-01-15T08:30, today, or an age such as 7d. Default: the first job.")
    @Nullable
    String since;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description = "The period ends just before it. Default: now; with no --since, the last job's end.")
    @Nullable
    String until;

    @Option(names = "--month", paramLabel = "MONTH", description = "2027-01, this or last.")
    @Nullable
    String month;

    @Override
    public int run(Desk desk) {
        Session session = desk.session();
        OutputFile out = OutputFile.checked(session, "--html", html);
        Spool spool = desk.spool();
        State state = spool.ledger().refresh();
        Period asked = asked(state.site().zone());
        try (Accounts accounts = Accounts.open(
                spool,
                session.localDirectory(),
                new IndexingProgress(session),
                Remarks.on(spool.ledger().refresh().site()),
                false)) {
            Instant now = Ticker.SYSTEM.now();
            accounts.countRunning(RunningGpuUse.in(new SpoolCluster(session, desk.spools())));
            Span period = shown(asked, accounts, now);
            var modePeriods = new ModePeriods();
            accounts.forEachChange(periodOf(period), modePeriods::take);
            out.write(ReportPage.html(new ReportInput(
                    "Usage of " + state.site().name(),
                    List.of(),
                    period,
                    state.site().zone(),
                    state.machine().fields(),
                    state.site().catalog(),
                    modePeriods::within,
                    (part, action) -> accounts.forEachRun(
                            periodOf(part), Filter.NONE, run -> action.accept(ChartedRun.of(run, now))))));
        } catch (IOException | IndexException failure) {
            throw new Failure(Failure.GENERAL, String.valueOf(failure.getMessage()));
        }
        return 0;
    }

    private Period asked(ZoneId zone) {
        try {
            Instant now = Ticker.SYSTEM.now();
            Period period = Period.parse(since, until, month, zone, now);
            if (period.since().isAfter(now)) {
                throw new Failure(Failure.USAGE, "the period has not begun; give an earlier --since or --month");
            }
            return period;
        } catch (IllegalArgumentException wrong) {
            throw new Failure(Failure.USAGE, String.valueOf(wrong.getMessage()));
        }
    }

    /** Without a start it is drawn in to the jobs. The future is cut off, and so is the time before the spool was made. */
    private Span shown(Period asked, Accounts accounts, Instant now) {
        long from = asked.since().toEpochMilli();
        long to = Math.min(asked.until().toEpochMilli(), now.toEpochMilli());
        if (month == null && since == null) {
            Optional<Period> jobs = accounts.extent();
            from = Math.min(
                    to - 1,
                    jobs.map(Period::since)
                            .orElseGet(() -> accounts.outline().founded())
                            .toEpochMilli());
            if (until == null && jobs.isPresent()) {
                to = Math.min(to, jobs.get().until().toEpochMilli());
            }
        }
        long founded = accounts.outline().founded().toEpochMilli();
        if (founded < to) {
            from = Math.max(from, founded);
        }
        return new Span(from, Math.max(from + 1, to));
    }

    private static Period periodOf(Span span) {
        return new Period(Instant.ofEpochMilli(span.from()), Instant.ofEpochMilli(span.to()));
    }
}
