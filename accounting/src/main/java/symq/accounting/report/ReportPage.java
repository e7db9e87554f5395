package symq.accounting.report;

import static symq.accounting.report.PageText.DAY;
import static symq.accounting.report.PageText.HOUR;
import static symq.accounting.report.PageText.MINUTE;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.model.resource.Amounts;

/** Puts the page together: the headline figures, then a section for each chart. */
public final class ReportPage {
    private static final int MOST_RESOURCES = 12;

    private record CloseUp(String name, long length) {}

    private static final List<CloseUp> CLOSE_UPS = List.of(
            new CloseUp("week", 7 * DAY),
            new CloseUp("day", DAY),
            new CloseUp("six hours", 6 * HOUR),
            new CloseUp("hour", HOUR),
            new CloseUp("ten minutes", 10 * MINUTE),
            new CloseUp("minute", MINUTE));

    private final ReportInput subject;
    private final Span period;
    private final Amounts capacity;
    private final ReportTotals totals;
    private final Lanes lanes;
    private final Gantt gantt;
    private final PreemptionSection preemptions;
    private final GpuSection gpus;
    private final Palette palette;
    private final PageText.Unit unit;

    private ReportPage(ReportInput subject) {
        this.subject = subject;
        period = subject.period();
        capacity = subject.capacity();
        totals = new ReportTotals(period);
        lanes = new Lanes(subject.fields());
        gantt = new Gantt(period, lanes);
        preemptions = new PreemptionSection(period);
        gpus = new GpuSection(subject);
        subject.runs()
                .accept(
                        period,
                        ((Consumer<ChartedRun>) totals::add)
                                .andThen(gantt::add)
                                .andThen(preemptions::add)
                                .andThen(gpus::add));
        palette = new Palette(totals);
        unit = PageText.Unit.suiting(totals.all.processorTime);
    }

    public static String html(ReportInput subject) {
        return new ReportPage(subject).html();
    }

    private String html() {
        String facts = "%s (%s) · %s · %s in %s"
                .formatted(
                        PageText.period(period, subject.zone()),
                        PageText.text(
                                subject.zone().equals(ZoneOffset.UTC)
                                        ? "UTC"
                                        : subject.zone().getId()),
                        PageText.length((double) period.length()),
                        PageText.count(capacity.processors(), "processor"),
                        PageText.count(subject.fields().size(), "field"));
        String remarks = subject.remarks().stream()
                .map(remark -> "<p>" + PageText.text(remark) + "</p>")
                .collect(Collectors.joining());
        String body = totals.all.runs == 0
                ? section("No job ran in this period", "")
                : headlines() + load() + gpus() + resources() + fields() + waits() + preemptions() + usage();
        return """
                <!DOCTYPE html>
                <html lang="en">
                <head>
                <meta charset="utf-8"/>
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:"/>
                <meta name="viewport" content="width=device-width, initial-scale=1"/>
                <link rel="icon" href="data:,"/>
                <title>%s</title>
                <style>
                %s</style>
                </head>
                <body>
                <header><h1>%1$s</h1><p>%s</p>%s</header>
                <main>
                %s</main>
                <footer>Made by symq. Only time within the period counts, and a job that ran again counts once for each run.</footer>
                </body>
                </html>
                """.formatted(PageText.text(subject.title()), styleSheet(), facts, remarks, body);
    }

    private String headlines() {
        ReportTotals.Account all = totals.all;
        String ends = Stream.of(
                        ChartedRun.End.FAILED,
                        ChartedRun.End.REQUEUED,
                        ChartedRun.End.PREEMPTED,
                        ChartedRun.End.RUNNING)
                .filter(totals.ends::containsKey)
                .map(end -> PageText.count(totals.ends.getOrDefault(end, 0L)) + " "
                        + end.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
        double length = (double) period.length();
        return "<dl>"
                + figure(
                        "Jobs",
                        PageText.count(all.runs),
                        totals.ends.containsKey(ChartedRun.End.SIMULATED)
                                ? "simulated"
                                : ends.isEmpty() ? "none failed" : ends)
                + figure(
                        "Load",
                        PageText.percent(all.processorTime / length, (double) capacity.processors()),
                        PageText.number(all.processorTime / length) + " of "
                                + PageText.count(capacity.processors(), "processor"))
                + figure(
                        "Processor-" + unit.name(),
                        unit.of(all.processorTime),
                        "by " + PageText.count(totals.users.size(), "user"))
                + (all.gpuTime == 0
                        ? ""
                        : figure(
                                "GPU-" + unit.name(),
                                unit.of(all.gpuTime),
                                PageText.percent(all.gpuTime / length, (double) capacity.gpus()) + " of "
                                        + PageText.count(capacity.gpus(), gpus.noun())))
                + (gpus.time().watched() == 0
                        ? ""
                        : figure(
                                "GPU utilisation",
                                PageText.percent(gpus.time().busy(), gpus.time().watched()),
                                unit.of(gpus.time().idle()) + " GPU-" + unit.name() + " idle"))
                + figure("Median wait", all.waits.percentile(50), "mean " + all.waits.mean())
                + figure("90% started within", all.waits.percentile(90), "longest wait " + all.waits.percentile(100))
                + "</dl>\n";
    }

    private String load() {
        List<AreaChart.Layer> layers = palette.layers(totals.load, totals.loadByUser);
        return section(
                "Load",
                note("Processors in use" + averaged() + ". The dashed line is the whole site.")
                        + AreaChart.html(
                                subject, "Processors in use over time, by user", 220, capacity.processors(), layers)
                        + palette.legend());
    }

    private String gpus() {
        return gpus.isEmpty()
                ? ""
                : section(
                        "GPUs",
                        note(gpus.noun() + "s held" + averaged() + ". A share counts as its part of a card.")
                                + gpus.chart(palette)
                                + palette.legend()
                                + gpus.tables(unit, palette));
    }

    /** Of those that the site still declares, the ones that were used most for what it has of them. */
    private String resources() {
        List<String> charts = totals.loadByResource.entrySet().stream()
                .filter(used -> subject.catalog().resource(used.getKey()).isPresent())
                .sorted(Comparator.comparingDouble(
                        used -> -used.getValue().mean() / Math.max(1, capacity.get(used.getKey()))))
                .limit(MOST_RESOURCES)
                .map(used -> resource(used.getKey(), used.getValue()))
                .toList();
        return charts.isEmpty() ? "" : section("Resources", String.join("", charts));
    }

    private String resource(String resource, LoadSeries used) {
        double piece = subject.catalog().chargingUnit(resource);
        String name = PageText.name(resource) + (subject.catalog().isSize(resource) ? " (GB)" : "");
        double most = capacity.get(resource) / piece;
        double mean = used.mean() / piece;
        double[] means = Arrays.stream(used.means()).map(level -> level / piece).toArray();
        return "<h3>" + name + " in use</h3>"
                + note("A mean of " + PageText.number(mean) + ", which is " + PageText.percent(mean, most)
                        + " of the site's " + PageText.count(Math.round(most)) + ".")
                + AreaChart.html(
                        subject,
                        "The resource in use over time",
                        100,
                        Math.round(most),
                        List.of(new AreaChart.Layer("accent", "", means)));
    }

    private String fields() {
        if (lanes.all.isEmpty()) {
            return "";
        }
        var bands = new ModeBands(subject.modes().apply(period));
        return section("Fields", gantt.html(subject, palette, bands) + (gantt.showsJobs() ? "" : closeUp(bands)));
    }

    /** The longest stretch around the highest load whose jobs can be drawn. */
    private String closeUp(ModeBands bands) {
        for (CloseUp size : CLOSE_UPS) {
            if (gantt.crowding() * size.length() / period.length() > 1) {
                continue;
            }
            Span part = busiest(size.length());
            var close = new Gantt(part, lanes);
            subject.runs().accept(part, close::add);
            if (close.showsJobs()) {
                return "<h3>A busy " + size.name() + ": " + PageText.period(part, subject.zone()) + "</h3>\n"
                        + close.html(subject, palette, bands);
            }
        }
        return "";
    }

    private Span busiest(long length) {
        double[] load = totals.load.means();
        int steps = Math.clamp(Math.round((double) length / period.length() * load.length), 1, load.length);
        int first = IntStream.rangeClosed(0, load.length - steps)
                .boxed()
                .max(Comparator.comparingDouble(
                        step -> Arrays.stream(load, step, step + steps).sum()))
                .orElseThrow();
        long from = period.at((first + steps / 2.0) / load.length) - length / 2;
        from = Math.clamp(
                from - Math.floorMod(from, length >= DAY ? HOUR : MINUTE), period.from(), period.to() - length);
        return new Span(from, from + length);
    }

    private String waits() {
        var tables = new Tables(totals, unit);
        return section(
                "Waits",
                note("Jobs waiting" + averaged() + ". The tables are of the jobs that started in the period.")
                        + AreaChart.html(
                                subject,
                                "Jobs waiting over time",
                                130,
                                0,
                                List.of(new AreaChart.Layer("accent", "", totals.queued.means())))
                        + (totals.all.waits.count() == 0
                                ? ""
                                : "<div class=\"pair\"><div><h3>By length</h3>" + tables.waitLengths()
                                        + "</div><div><h3>By the job's size</h3>" + tables.waitsByWidth()
                                        + "</div></div>\n"));
    }

    private String preemptions() {
        return preemptions.count() == 0
                ? ""
                : section(
                        "Preemptions",
                        note(preemptions.summary(unit, totals.all.processorTime))
                                + preemptions.table(unit, subject.zone()));
    }

    private String usage() {
        var tables = new Tables(totals, unit);
        return section("Usage by user", tables.usage("User", totals.users, palette::styleOf))
                + (totals.groups.keySet().equals(Set.of(""))
                        ? ""
                        : section("Usage by group", tables.usage("Group", totals.groups, _ -> "accent")))
                + (totals.queues.size() < 2
                        ? ""
                        : section("Usage by queue", tables.usage("Queue", totals.queues, _ -> "accent")))
                + section("Largest jobs", tables.largest(subject));
    }

    private String averaged() {
        return period.length() < ReportTotals.STEPS * PageText.SECOND
                ? ""
                : ", averaged over each " + PageText.length((double) period.length() / ReportTotals.STEPS);
    }

    private static String figure(String name, String value, String detail) {
        return "<div><dt>" + name + "</dt><dd>" + value + "</dd><dd class=\"note\">" + detail + "</dd></div>";
    }

    private static String note(String html) {
        return "<p class=\"note\">" + html + "</p>\n";
    }

    private static String section(String heading, String html) {
        return "<section><h2>" + heading + "</h2>\n" + html + "</section>\n";
    }

    private static String styleSheet() {
        try (InputStream sheet = Objects.requireNonNull(ReportPage.class.getResourceAsStream("page.css"))) {
            return new String(sheet.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
