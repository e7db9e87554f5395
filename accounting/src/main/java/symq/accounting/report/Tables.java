package symq.accounting.report;

import static symq.accounting.report.PageText.DAY;
import static symq.accounting.report.PageText.HOUR;
import static symq.accounting.report.PageText.MINUTE;
import static symq.accounting.report.PageText.SECOND;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The page's tables. Bars in them are drawn by the style sheet. */
final class Tables {
    private static final int MOST_ACCOUNTS = 15;

    private record Bucket(String label, long above) {}

    private static final List<Bucket> BUCKETS = List.of(
            new Bucket("under 1 s", SECOND),
            new Bucket("1 to 10 s", 10 * SECOND),
            new Bucket("10 s to 1 min", MINUTE),
            new Bucket("1 to 10 min", 10 * MINUTE),
            new Bucket("10 min to 1 h", HOUR),
            new Bucket("1 to 6 h", 6 * HOUR),
            new Bucket("6 h to 1 day", DAY),
            new Bucket("1 to 7 days", 7 * DAY),
            new Bucket("longer", Long.MAX_VALUE));

    private final ReportTotals totals;
    private final PageText.Unit unit;

    Tables(ReportTotals totals, PageText.Unit unit) {
        this.totals = totals;
        this.unit = unit;
    }

    String waitLengths() {
        WaitTimes waits = totals.all.waits;
        long[] counts = IntStream.range(0, BUCKETS.size())
                .mapToLong(i -> waits.countBetween(
                        i == 0 ? 0 : BUCKETS.get(i - 1).above(), BUCKETS.get(i).above()))
                .toArray();
        double most = (double) Arrays.stream(counts).max().orElseThrow();
        var rows = new ArrayList<List<String>>();
        long left = waits.count();
        for (int i = 0; left > 0; left -= counts[i++]) {
            rows.add(List.of(
                    BUCKETS.get(i).label(),
                    bar("accent", counts[i] / most),
                    PageText.count(counts[i]),
                    PageText.percent((double) counts[i], waits.count())));
        }
        return table("bars", List.of("Wait", "", "Jobs", "Share"), rows);
    }

    String waitsByWidth() {
        var rows = new ArrayList<List<String>>();
        totals.waitsByWidth.forEach((width, waits) -> rows.add(List.of(
                width == 0
                        ? "1"
                        : PageText.count(ReportTotals.WIDTHS.get(width - 1) + 1L)
                                + (width < ReportTotals.WIDTHS.size()
                                        ? " to " + PageText.count(ReportTotals.WIDTHS.get(width))
                                        : " or more"),
                PageText.count(waits.count()),
                waits.percentile(50),
                waits.percentile(90),
                waits.percentile(100))));
        return table("", List.of("Processors", "Jobs", "Median", "90% within", "Longest"), rows);
    }

    String usage(String kind, Map<String, ReportTotals.Account> accounts, UnaryOperator<String> styles) {
        List<ReportTotals.Account> ranked = ReportTotals.ranked(accounts);
        int shown = ranked.size() <= MOST_ACCOUNTS + 1 ? ranked.size() : MOST_ACCOUNTS;
        var rows = new ArrayList<List<String>>();
        for (ReportTotals.Account account : ranked.subList(0, shown)) {
            String bar = bar(
                    styles.apply(account.name), account.processorTime / Math.max(1, ranked.getFirst().processorTime));
            rows.add(usageRow(name(account.name), bar, account));
        }
        if (shown < ranked.size()) {
            var rest = new ReportTotals.Account("");
            for (ReportTotals.Account account : ranked.subList(shown, ranked.size())) {
                rest.runs += account.runs;
                rest.processorTime += account.processorTime;
                rest.gpuTime += account.gpuTime;
            }
            rows.add(usageRow("<em>" + PageText.count(ranked.size() - shown, "other") + "</em>", "", rest));
        }
        var heads = new ArrayList<>(List.of(kind, "", "Processor-" + unit.name(), "Share", "Jobs", "Median wait"));
        if (totals.all.gpuTime > 0) {
            heads.add("GPU-" + unit.name());
        }
        return table("bars usage", heads, rows);
    }

    String largest(ReportInput subject) {
        List<List<String>> rows = totals.largest().stream()
                .map(run -> List.of(
                        name(run.job()),
                        run.name().isEmpty() ? "" : name(run.name()),
                        name(run.payer().user()),
                        unit.of(totals.processorTime(run)),
                        PageText.count(run.processors()),
                        PageText.time(run.start(), subject.period(), subject.zone()),
                        PageText.length((double) run.waited()),
                        ran(run)))
                .toList();
        return table(
                "jobs",
                List.of("Job", "", "User", "Processor-" + unit.name(), "Processors", "Started", "Waited", "Ran"),
                rows);
    }

    private List<String> usageRow(String name, String bar, ReportTotals.Account account) {
        var cells = new ArrayList<>(List.of(
                name,
                bar,
                unit.of(account.processorTime),
                PageText.percent(account.processorTime, totals.all.processorTime),
                PageText.count(account.runs),
                account.waits.percentile(50)));
        if (totals.all.gpuTime > 0) {
            cells.add(unit.of(account.gpuTime));
        }
        return cells;
    }

    static String ran(ChartedRun run) {
        return PageText.length((double) run.ran()) + (run.how() == ChartedRun.End.RUNNING ? " so far" : "");
    }

    static String name(String raw) {
        return "<bdi title=\"" + PageText.name(raw) + "\">" + PageText.name(raw) + "</bdi>";
    }

    static String bar(String style, double share) {
        return share == 0
                ? ""
                : "<i class=\"" + style + "\" style=\"width:" + PageText.coordinate(100 * share) + "%\"></i>";
    }

    static String table(String style, List<String> heads, List<List<String>> rows) {
        var html = new StringBuilder("<div class=\"scroll\"><table class=\"" + style + "\">\n");
        html.append("<tr><th>").append(String.join("</th><th>", heads)).append("</th></tr>\n");
        rows.forEach(row ->
                html.append("<tr><td>").append(String.join("</td><td>", row)).append("</td></tr>\n"));
        return html + "</table></div>\n";
    }
}
