package symq.cli.usage;

import static symq.cli.usage.Export.column;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.accounting.Accounts;
import symq.accounting.Preemptions;
import symq.accounting.Run;
import symq.cli.Caller;
import symq.cli.wording.GpuUseWords;
import symq.cli.wording.ResourceWords;
import symq.cli.wording.ShortEnding;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.GpuUse;
import symq.model.outcome.Usage;
import symq.model.site.ResourceSpec;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.model.text.Times;

/**
 * A line for each run. There may be millions, so the columns have fixed widths, and the name comes last.
 *
 * @param withGpus whether the table has their columns. Exports always do
 */
record RunListing(Accounts.Outline outline, boolean withGpus) {
    private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);
    private static final int MOST_NAMED = 5;

    void print(Caller caller, ReportFormat format, Consumer<Consumer<Run>> runs) {
        if (format != ReportFormat.TEXT) {
            export().print(caller, format, Map.of(), runs);
            return;
        }
        caller.print(line(
                "JOB",
                "USER",
                "QUEUE",
                "STARTED",
                "TIME",
                "PROCS",
                "END",
                gpuCells("GPUS", "UTIL", "IDLE", "GPU-MEM") + last("RESOURCES", "NAME")));
        runs.accept(run -> {
            Instant started = run.started();
            Duration length = run.length();
            Integer status = exitStatus(run);
            caller.print(line(
                    run.job().toString(),
                    run.user(),
                    run.queue(),
                    started == null ? "--" : MINUTE.format(started.atZone(outline.zone())),
                    length == null ? "--" : Times.format(length),
                    Long.toString(run.request().amounts().processors()),
                    status == null ? state(run) : status.toString(),
                    gpuCells(run) + last(resources(run), run.name() + remarks(run))));
        });
    }

    private String gpuCells(Run run) {
        GpuUse use = run.gpuUse();
        return !withGpus
                ? ""
                : gpuCells(
                        GpuUseWords.count(run.gpus().count()),
                        Grid.percent(ofWatched(use, use.busy())),
                        Grid.percent(ofWatched(use, use.idle())),
                        use.equals(GpuUse.NONE) ? "--" : GpuUseWords.gigabytes(use.peakBytes()));
    }

    private String gpuCells(String count, String utilization, String idle, String memory) {
        return withGpus ? "%4s %4s %4s %7s ".formatted(count, utilization, idle, memory) : "";
    }

    private static @Nullable Double ofWatched(GpuUse use, Duration part) {
        long watched = use.watched().toMillis();
        return watched == 0 ? null : (double) part.toMillis() / watched;
    }

    /** Only a site that has resources of its own gets their column. */
    private String last(String resources, String name) {
        return outline.catalog().resources().isEmpty() ? name : "%-24s %s".formatted(resources, name);
    }

    private String resources(Run run) {
        var text = new StringJoiner(",").setEmptyValue("--");
        run.request()
                .amounts()
                .declared()
                .forEach((resource, amount) -> text.add(ResourceWords.assignment(resource, amount, outline.catalog())));
        return text.toString();
    }

    private static String line(String... cells) {
        return "%-9s %-9s %-8s %-16s %8s %5s %-9s %s\n"
                .formatted(Stream.of(cells).map(OsText::printable).toArray());
    }

    private Export<Run> export() {
        var columns = new ArrayList<Export.Column<Run>>(List.of(
                column("job", run -> run.job().on(outline.site())),
                column("run", Run::number),
                column("name", Run::name),
                column("user", Run::user),
                column("group", Run::group),
                column("project", Run::project),
                column("queue", Run::queue),
                column("account", Run::account),
                column("state", RunListing::state),
                column("exit_status", RunListing::exitStatus),
                column("submitted", run -> run.submitted().toString()),
                column("started", run -> Objects.toString(run.started(), null)),
                column("ended", run -> Objects.toString(run.ended(), null)),
                column("processors", run -> run.request().amounts().processors()),
                column("gpus", run -> Export.rounded(run.gpus().count())),
                column("memory_bytes", run -> run.request().amounts().memoryBytes()),
                column("walltime_seconds", run -> seconds(run.request().walltime())),
                column("run_seconds", run -> seconds(run.length())),
                column(
                        "cpu_seconds",
                        run -> usage(run).map(usage -> seconds(usage.cpuTime())).orElse(null)),
                column(
                        "peak_memory_bytes",
                        run -> usage(run).map(Usage::peakMemoryBytes).orElse(null)),
                column("remark", run -> run.end() == null ? "" : run.end().remark()),
                column(
                        "made_way_for",
                        run -> requeue(run).map(Preemptions.Requeue::madeWayFor).orElse(null)),
                column("lost_processor_seconds", run -> work(run, false)),
                column("warned_processor_seconds", run -> work(run, true)),
                column("suspended_for", run -> String.join(", ", suspendedFor(run))),
                column(
                        "suspended_seconds",
                        run -> Export.seconds(run.preemptions().suspendedMillis())),
                column("displaced", run -> String.join(", ", run.preemptions().displaced())),
                column(
                        "gpu_utilization",
                        run -> Export.rounded(
                                ofWatched(run.gpuUse(), run.gpuUse().busy()))),
                column(
                        "gpu_idle",
                        run -> Export.rounded(
                                ofWatched(run.gpuUse(), run.gpuUse().idle()))),
                column(
                        "peak_gpu_memory_bytes",
                        run -> run.gpuUse().equals(GpuUse.NONE)
                                ? null
                                : run.gpuUse().peakBytes())));
        for (ResourceSpec resource : outline.catalog().resources()) {
            columns.add(column(
                    "resources." + resource.name(),
                    run -> run.request().amounts().get(resource.name())));
        }
        return new Export<>(columns);
    }

    private static String state(Run run) {
        Run.End end = run.end();
        if (end == null) {
            return run.started() == null ? "waiting" : run.preemptions().isSuspended() ? "suspended" : "running";
        }
        if (run.preemptions().requeue() != null) {
            return "preempted";
        }
        return end.requeued() ? "requeued" : run.started() == null ? "unrun" : "finished";
    }

    private static @Nullable Integer exitStatus(Run run) {
        return run.end() == null ? null : run.end().exitStatus();
    }

    private static Optional<Usage> usage(Run run) {
        return Optional.ofNullable(run.end()).map(Run.End::usage);
    }

    /** What follows its name, if its status is one of symq's own or it had a part in a preemption. */
    private static String remarks(Run run) {
        var clauses = new StringJoiner("; ", "  (", ")").setEmptyValue("");
        Integer status = exitStatus(run);
        if (status != null && status < 0) {
            clauses.add(ShortEnding.of(ExitStatus.ending(status)));
        }
        Preemptions its = run.preemptions();
        if (!its.displaced().isEmpty()) {
            clauses.add("displaced " + Names.some(its.displaced(), MOST_NAMED));
        }
        if (!its.suspensions().isEmpty()) {
            clauses.add("suspended for " + Names.some(suspendedFor(run), MOST_NAMED));
        }
        if (its.requeue() != null) {
            clauses.add("made way for " + its.requeue().madeWayFor()
                    + (its.requeue().warned() ? ", warned" : ", work lost"));
        }
        return clauses.toString();
    }

    private static List<String> suspendedFor(Run run) {
        return run.preemptions().suspensions().stream()
                .map(Preemptions.Suspension::madeWayFor)
                .distinct()
                .toList();
    }

    private static Optional<Preemptions.Requeue> requeue(Run run) {
        return Optional.ofNullable(run.preemptions().requeue());
    }

    private static BigDecimal work(Run run, boolean warned) {
        return Export.seconds(requeue(run)
                        .filter(it -> it.warned() == warned)
                        .map(Preemptions.Requeue::ran)
                        .orElse(0L)
                * run.request().amounts().processors());
    }

    private static @Nullable BigDecimal seconds(@Nullable Duration length) {
        return length == null ? null : Export.seconds(length.toMillis());
    }
}
