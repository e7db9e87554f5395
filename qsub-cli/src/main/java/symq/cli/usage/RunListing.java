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
import symq.accounting.Run;
import symq.cli.Caller;
import symq.cli.wording.ResourceWords;
import symq.model.outcome.Usage;
import symq.model.site.ResourceSpec;
import symq.model.text.OsText;
import symq.model.text.Times;

/** A line for each run. There may be millions, so the columns have fixed widths, and the name comes last. */
record RunListing(Accounts.Outline outline) {
    private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

    void print(Caller caller, ReportFormat format, Consumer<Consumer<Run>> runs) {
        if (format != ReportFormat.TEXT) {
            export().print(caller, format, Map.of(), runs);
            return;
        }
        caller.print(line("JOB", "USER", "QUEUE", "STARTED", "TIME", "PROCS", "END", last("RESOURCES", "NAME")));
        runs.accept(run -> {
            Instant started = run.started();
            Duration length = length(run);
            Integer status = exitStatus(run);
            caller.print(line(
                    run.job().toString(),
                    run.user(),
                    run.queue(),
                    started == null ? "--" : MINUTE.format(started.atZone(outline.zone())),
                    length == null ? "--" : Times.format(length),
                    Long.toString(run.request().amounts().processors()),
                    status == null ? state(run) : status.toString(),
                    last(resources(run), run.name())));
        });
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
        return "%-9s %-9s %-8s %-16s %8s %5s %-8s %s\n"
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
                column("gpus", run -> run.request().amounts().gpus()),
                column("memory_bytes", run -> run.request().amounts().memoryBytes()),
                column("walltime_seconds", run -> seconds(run.request().walltime())),
                column("run_seconds", run -> seconds(length(run))),
                column(
                        "cpu_seconds",
                        run -> usage(run).map(usage -> seconds(usage.cpuTime())).orElse(null)),
                column(
                        "peak_memory_bytes",
                        run -> usage(run).map(Usage::peakMemoryBytes).orElse(null)),
                column("remark", run -> run.end() == null ? "" : run.end().remark())));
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
            return run.started() == null ? "waiting" : "running";
        }
        return end.requeued() ? "requeued" : run.started() == null ? "unrun" : "finished";
    }

    private static @Nullable Integer exitStatus(Run run) {
        return run.end() == null ? null : run.end().exitStatus();
    }

    private static Optional<Usage> usage(Run run) {
        return Optional.ofNullable(run.end()).map(Run.End::usage);
    }

    private static @Nullable Duration length(Run run) {
        return run.started() == null || run.end() == null
                ? null
                : Duration.between(run.started(), run.end().at());
    }

    private static @Nullable BigDecimal seconds(@Nullable Duration length) {
        return length == null ? null : Export.seconds(length.toMillis());
    }
}
