package symq.cli.usage;

import static symq.cli.usage.Export.column;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import symq.accounting.Accounts;
import symq.accounting.Dimension;
import symq.accounting.GpuTime;
import symq.accounting.Period;
import symq.accounting.Totals;
import symq.cli.Caller;
import symq.model.site.ResourceSpec;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.model.text.Times;

/** Totals for a period. */
final class Summary {
    private static final double HOUR_MILLIS = 3_600_000;
    private static final int MOST_NAMED = 10;
    private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

    private final Accounts.Outline outline;
    private final List<Dimension> by;
    private final Instant since;
    private final Instant until;

    /** Load is an average over the part of the period in which the spool has existed. */
    Summary(Accounts.Outline outline, Period period, Instant now, List<Dimension> by) {
        this.outline = outline;
        this.by = by;
        boolean overlaps =
                period.until().isAfter(outline.founded()) && period.since().isBefore(now);
        since = overlaps ? Collections.max(List.of(period.since(), outline.founded())) : period.since();
        until = overlaps ? Collections.min(List.of(period.until(), now)) : period.until();
    }

    void print(Caller caller, ReportFormat format, List<Totals> rows) {
        if (format != ReportFormat.TEXT) {
            export().print(
                            caller,
                            format,
                            new TreeMap<>(Map.of("since", since.toString(), "until", until.toString())),
                            rows::forEach);
            return;
        }
        if (rows.isEmpty()) {
            caller.print("No jobs ran in this period.\n");
            return;
        }
        caller.print("From " + MINUTE.format(since.atZone(outline.zone())) + " to "
                + MINUTE.format(until.atZone(outline.zone())) + " (" + outline.zone() + ")\n\n");
        Totals all = Totals.sum(rows);
        List<String> resources = List.copyOf(all.resourceMillis().keySet());
        var titles = new ArrayList<>(List.of("JOBS", "FAILED", "PROC-H", "GPU-H"));
        resources.forEach(resource -> titles.add(
                resource.toUpperCase(Locale.ROOT) + (outline.catalog().isSize(resource) ? "-GB-H" : "-H")));
        titles.addAll(List.of("LOAD", "WAIT", "CPU", "MEM", "TIME"));
        boolean watched = all.gpuTime().watched() > 0;
        if (watched) {
            titles.addAll(List.of("GPU-UTIL", "GPU-IDLE", "IDLE-H"));
        }
        boolean gaveWay = all.givingWay().any();
        if (gaveWay) {
            titles.addAll(List.of("PREEMPTED", "LOST-H", "WARNED-H"));
        }
        var grid = new Grid(by.size());
        grid.add(by.stream().map(Dimension::name).toList(), titles);
        rows.forEach(row -> grid.add(row.key(), figures(row, resources, watched, gaveWay)));
        if (rows.size() > 1) {
            grid.add(
                    Stream.concat(Stream.of("(all)"), Stream.generate(() -> " "))
                            .limit(by.size())
                            .toList(),
                    figures(all, resources, watched, gaveWay));
        }
        grid.print(caller);
        caller.print(idleHolders(rows));
        caller.print("\nLOAD is the mean of processors held"
                + (outline.processors() == 0
                        ? ""
                        : ": in all " + Grid.percent(load(all) / outline.processors()) + " of the site's present "
                                + outline.processors())
                + ".\nWAIT is the mean. CPU, MEM and TIME are how much was used of what was asked for.\n");
        if (watched) {
            caller.print("""
                    GPU-UTIL is the mean utilisation of the GPUs held. GPU-IDLE is the part of the time in which
                    their holders computed nothing on them, and IDLE-H is that in GPU-hours.
                    """);
        }
        if (gaveWay) {
            caller.print("""
                    PREEMPTED counts the times that runs ended or were suspended to make way. LOST-H is the processor time
                    that they lost, and WARNED-H that of those which had their warning signal, and may have saved it.
                    """);
        }
    }

    /** The worst first. */
    private static String idleHolders(List<Totals> rows) {
        List<String> idle = rows.stream()
                .filter(row -> row.gpuTime().isMostlyIdle())
                .sorted(Comparator.comparingDouble(row -> -row.gpuTime().idle()))
                .map(row -> String.join("/", row.key()))
                .toList();
        return idle.isEmpty()
                ? ""
                : "\nHeld GPUs idle most of the time: " + OsText.printable(Names.some(idle, MOST_NAMED))
                        + ". qacct --jobs shows the jobs.\n";
    }

    private List<String> figures(Totals row, List<String> resources, boolean watched, boolean gaveWay) {
        var figures = new ArrayList<>(List.of(
                Long.toString(row.jobs()),
                Long.toString(row.failed()),
                Grid.decimal(row.processorMillis() / HOUR_MILLIS),
                Grid.decimal(row.gpuMillis() / HOUR_MILLIS)));
        resources.forEach(resource -> figures.add(Grid.decimal(
                row.millisOf(resource) / HOUR_MILLIS / outline.catalog().chargingUnit(resource))));
        figures.addAll(List.of(
                Grid.decimal(load(row)),
                row.jobs() == 0 ? "--" : Times.format(Duration.ofMillis(row.waitMillis() / row.jobs())),
                Grid.percent(row.cpu().fraction()),
                Grid.percent(row.memory().fraction()),
                Grid.percent(row.time().fraction())));
        if (watched) {
            GpuTime time = row.gpuTime();
            figures.addAll(List.of(
                    Grid.percent(time.utilization()),
                    Grid.percent(time.idleFraction()),
                    time.watched() > 0 ? Grid.decimal(time.idle() / HOUR_MILLIS) : "--"));
        }
        if (gaveWay) {
            Totals.GivingWay its = row.givingWay();
            figures.addAll(List.of(
                    Long.toString(its.preempted() + its.suspended()),
                    Grid.decimal(its.lost().processorMillis() / HOUR_MILLIS),
                    Grid.decimal(its.warned().processorMillis() / HOUR_MILLIS)));
        }
        return figures;
    }

    private Export<Totals> export() {
        var columns = new ArrayList<Export.Column<Totals>>();
        by.forEach(dimension ->
                columns.add(column(dimension.word(), row -> row.key().get(by.indexOf(dimension)))));
        columns.addAll(List.of(
                column("jobs", Totals::jobs),
                column("processor_seconds", row -> Export.seconds(row.processorMillis())),
                column("gpu_seconds", row -> Export.seconds(row.gpuMillis())),
                column("reruns", Totals::reruns),
                column("finished", Totals::finished),
                column("failed", Totals::failed),
                column("never_started", Totals::neverStarted),
                column(
                        "mean_wait_seconds",
                        row -> row.jobs() == 0 ? null : Export.seconds(row.waitMillis() / row.jobs())),
                column("max_wait_seconds", row -> row.jobs() == 0 ? null : Export.seconds(row.longestWaitMillis())),
                column("load", row -> Export.rounded(load(row))),
                column("cpu_seconds", row -> Export.seconds(Math.round(row.cpu().used()))),
                column("cpu_used", row -> Export.rounded(row.cpu().fraction())),
                column("memory_used", row -> Export.rounded(row.memory().fraction())),
                column("walltime_used", row -> Export.rounded(row.time().fraction())),
                column("preempted", row -> row.givingWay().preempted()),
                column("suspended", row -> row.givingWay().suspended()),
                column(
                        "lost_processor_seconds",
                        row -> Export.seconds(row.givingWay().lost().processorMillis())),
                column(
                        "lost_gpu_seconds",
                        row -> Export.seconds(row.givingWay().lost().gpuMillis())),
                column(
                        "warned_processor_seconds",
                        row -> Export.seconds(row.givingWay().warned().processorMillis())),
                column(
                        "warned_gpu_seconds",
                        row -> Export.seconds(row.givingWay().warned().gpuMillis())),
                column("gpu_utilization", row -> Export.rounded(row.gpuTime().utilization())),
                column("gpu_idle", row -> Export.rounded(row.gpuTime().idleFraction())),
                column(
                        "gpu_idle_seconds",
                        row -> row.gpuTime().watched() > 0
                                ? Export.seconds(Math.round(row.gpuTime().idle()))
                                : null)));
        for (ResourceSpec resource : outline.catalog().resources()) {
            columns.add(column(
                    "resource_seconds." + resource.name(),
                    row -> Export.rounded(row.millisOf(resource.name()) / 1000)));
        }
        return new Export<>(columns);
    }

    private double load(Totals row) {
        return (double) row.processorMillis()
                / Math.max(1, Duration.between(since, until).toMillis());
    }
}
