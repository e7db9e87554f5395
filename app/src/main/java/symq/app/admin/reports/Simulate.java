package symq.app.admin.reports;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import symq.accounting.Preemptions;
import symq.accounting.report.ChartedRun;
import symq.accounting.report.ReportInput;
import symq.accounting.report.ReportPage;
import symq.accounting.report.Span;
import symq.app.admin.subcommand.NamedFiles;
import symq.app.admin.subcommand.OutputFile;
import symq.app.admin.subcommand.SiteArgument;
import symq.app.admin.subcommand.Subcommand;
import symq.app.session.Session;
import symq.app.simulate.Assumptions;
import symq.app.simulate.Schedule;
import symq.app.simulate.Trace;
import symq.app.simulate.TraceReplay;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.model.Limits;
import symq.model.event.Event;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import symq.model.site.Policy;
import symq.model.site.Site;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.model.text.Times;
import symq.planner.scheduling.PolicyPlanner;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "simulate",
        description = "Replay a workload trace through the real planner. Needs no spool.",
        footer = {
            "  symq simulate log.swf.xz --processors 100 --policy easy --html easy.html",
            "  symq simulate log.swf --config new-site.toml --json",
            "  symq simulate log.swf --processors 100 --preemptible-over 12h --checkpoints"
        })
public final class Simulate extends Subcommand {
    private static final int BAR_WIDTH = 40;
    private static final int REFUSALS_SHOWN = 3;

    @Parameters(paramLabel = "TRACE", description = "In the Standard Workload Format: plain, .gz or .xz; - for stdin.")
    String trace = "";

    @Option(
            names = "--processors",
            paramLabel = "N",
            description = "The size of the machine, unless --config has fields.")
    @Nullable
    Integer processors;

    @Option(
            names = "--policy",
            paramLabel = "fifo|easy|fair",
            description = "Default: that of the site's modes, else fair.")
    @Nullable
    Policy policy;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A site file whose calendar, limits and budgets apply.")
    @Nullable
    String config;

    @Option(
            names = "--preemptible-over",
            paramLabel = "TIME",
            description = "Jobs that ask for more than this are preemptible.")
    @Nullable
    String preemptibleOver;

    @Option(
            names = "--queue-over",
            paramLabel = "TIME=QUEUE",
            description = "Jobs that ask for more than this go to that queue of --config. May be repeated.")
    List<String> queuesOver = new ArrayList<>();

    @Option(names = "--checkpoints", description = "A job that is queued again goes on from where its grace ended.")
    boolean checkpoints;

    @Option(
            names = "--schedule",
            paramLabel = "FILE",
            description = "Write each job's start and end there, as CSV; - for stdout.")
    @Nullable
    String schedule;

    @Option(names = "--html", paramLabel = "FILE", description = "Write a page of charts there, as symq report does.")
    @Nullable
    String html;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public int run(Desk desk) {
        Session session = desk.session();
        OutputFile csv = schedule == null ? null : OutputFile.checked(session, "--schedule", schedule);
        OutputFile page = html == null ? null : OutputFile.checked(session, "--html", html);
        long onStdout = Stream.of(csv, page)
                .filter(file -> file != null && file.isStdout())
                .count();
        if (onStdout > 1) {
            throw new Failure(Failure.USAGE, "--schedule and --html cannot both go to stdout; give one a file");
        }
        Site site = sized(config == null ? Site.unconfigured() : SiteArgument.read(session, config));
        Assumptions assumptions = assumptions(site);
        Trace jobs = read(session);
        var replay = new TraceReplay(jobs, assumptions, site, new PolicyPlanner(policy));
        var runs = new ArrayList<ChartedRun>();
        if (page != null) {
            replay.watchedBy(runs::add);
        }
        Schedule result = replay.run(progress(session, jobs.jobs().size()));
        if (csv != null) {
            csv.write(result.csv(assumptions.allowPreemptionOn(site)));
        }
        if (page != null) {
            page.write(page(site, jobs, replay.fields(), result, runs));
        }
        session.write(onStdout > 0 ? Caller.Channel.STDERR : Caller.Channel.STDOUT, OsText.encode(figures(result)));
        result.refusals().entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(REFUSALS_SHOWN)
                .forEach(refusal -> session.complain(refusal.getValue() + " job(s) refused: " + refusal.getKey()));
        return 0;
    }

    private String figures(Schedule result) {
        if (json) {
            return JsonMapper.shared().writeValueAsString(result.figures()) + "\n";
        }
        var text = new StringBuilder();
        result.figures()
                .forEach((name, value) -> text.append("%-26s %s%n"
                        .formatted(
                                name,
                                value instanceof Double real ? String.format(Locale.ROOT, "%.2f", real) : value)));
        return text.toString();
    }

    private Site sized(Site site) {
        if (site.fields().isEmpty()) {
            if (processors == null || processors < 1 || processors > Limits.PROCESSORS_PER_JOB) {
                throw new Failure(
                        Failure.USAGE,
                        "give --processors, from 1 to " + Limits.PROCESSORS_PER_JOB + ", or a --config with fields");
            }
            return site.withFields(List.of(FieldSpec.wholeHost("machine", "machine")
                    .with(field -> field.stated = new FieldSpec.Stated(processors, null, null, null, null))));
        }
        long declared = SiteArgument.declaredProcessors(site, String.valueOf(config));
        if (processors != null && processors != declared) {
            throw new Failure(
                    Failure.USAGE,
                    "the fields of %s have %d processors, not %d; leave out --processors or the fields"
                            .formatted(config, declared, processors));
        }
        return site;
    }

    private Assumptions assumptions(Site site) {
        var queues = new TreeMap<Duration, String>();
        for (String rule : queuesOver) {
            String[] sides = rule.split("=", 2);
            if (sides.length < 2) {
                throw new Failure(
                        Failure.USAGE,
                        "--queue-over cannot be \"%s\"; give a time and a queue, such as 12h=low"
                                .formatted(Names.brief(rule)));
            }
            if (site.queueOrAlias(sides[1]).isEmpty()) {
                throw new Failure(
                        Failure.USAGE,
                        "--queue-over: there is no queue \"%s\"; give a --config that declares it"
                                .formatted(Names.brief(sides[1])));
            }
            if (queues.put(length("--queue-over", sides[0]), sides[1]) != null) {
                throw new Failure(
                        Failure.USAGE,
                        "--queue-over has " + Names.brief(sides[0]) + " twice; give each time one queue");
            }
        }
        var assumptions = new Assumptions(
                preemptibleOver == null ? null : length("--preemptible-over", preemptibleOver), queues, checkpoints);
        if (checkpoints && !assumptions.allowPreemptionOn(site)) {
            throw new Failure(
                    Failure.USAGE,
                    "--checkpoints needs jobs that give way; add --preemptible-over, or a --config in which a queue sets preempt");
        }
        return assumptions;
    }

    private static Duration length(String option, String text) {
        return Times.parse(text)
                .orElseThrow(() -> new Failure(
                        Failure.USAGE,
                        "%s: \"%s\" is not a time; give one such as 12h".formatted(option, Names.brief(text))));
    }

    private Trace read(Session session) {
        try {
            return Trace.parse(trace, NamedFiles.readOrStdin(session, trace, Trace.MAX_FILE_BYTES));
        } catch (Trace.Malformed malformed) {
            throw new Failure(Failure.GENERAL, String.valueOf(malformed.getMessage()));
        }
    }

    private String page(Site site, Trace jobs, List<Field> fields, Schedule result, List<ChartedRun> runs) {
        long from = jobs.origin().plusSeconds(jobs.jobs().getFirst().submit()).toEpochMilli();
        var period = new Span(from, runs.stream().mapToLong(ChartedRun::end).reduce(from + 1000, Math::max));
        Map<String, Number> figures = result.figures();
        String remark = String.format(
                Locale.ROOT,
                "Policy: %s. Mean bounded slowdown %.1f. Of the trace's jobs, %,d were dropped, %,d refused and %,d never started.",
                policy != null
                        ? policy.name().toLowerCase(Locale.ROOT)
                        : site.modes().stream().anyMatch(mode -> mode.policy() != null) ? "each mode's own" : "fair",
                figures.getOrDefault("mean_bounded_slowdown", 0).doubleValue(),
                jobs.dropped(),
                figures.get("refused"),
                result.neverStarted());
        var remarks = new ArrayList<>(List.of(remark));
        if (runs.stream().anyMatch(run -> !run.preemptions().equals(Preemptions.NONE))) {
            remarks.add(String.format(
                    Locale.ROOT,
                    "Preemptions: %,d. Suspensions: %,d. Work lost: %,.1f processor-hours, %.1f%% of all work.",
                    figures.get("preemptions"),
                    figures.get("suspensions"),
                    figures.getOrDefault("lost_processor_hours", 0).doubleValue(),
                    figures.getOrDefault("lost_work_percent", 0).doubleValue()));
        }
        var modePeriods = new ModePeriods();
        modePeriods.take(Instant.MIN, Event.SiteApplied.fromFile(site, ""));
        String title = "Simulation of " + (trace.equals("-") ? "a trace" : trace.substring(trace.lastIndexOf('/') + 1));
        return ReportPage.html(new ReportInput(
                title,
                remarks,
                period,
                site.zone(),
                fields,
                site.catalog(),
                modePeriods::within,
                (_, action) -> runs.forEach(action)));
    }

    private static IntConsumer progress(Session session, int total) {
        boolean watched = session.isTerminal(Caller.Channel.STDERR);
        int stride = Math.max(1, total / 200);
        return done -> {
            if (done % stride != 0 && done != total) {
                return;
            }
            int filled = (int) ((long) BAR_WIDTH * done / total);
            String bar =
                    "[%s%s] %d of %d jobs".formatted("#".repeat(filled), "-".repeat(BAR_WIDTH - filled), done, total);
            if (watched) {
                session.write(
                        Caller.Channel.STDERR,
                        OsText.encode("\r" + (done == total ? " ".repeat(bar.length()) + "\r" : bar)));
            }
            session.flush();
        };
    }
}
