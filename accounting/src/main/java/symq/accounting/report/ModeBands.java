package symq.accounting.report;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The modes, as a strip under a Gantt chart and a tint behind it. */
final class ModeBands {
    static final int STRIP = 14;
    private static final int COLOURS = 6;
    /** More would be a few pixels each, and draw patterns that the calendar does not have. */
    private static final int MOST_PERIODS = 300;

    /** Those of the whole page, the longest first, so that each has one colour throughout. */
    private final List<String> modes;

    ModeBands(List<ReportInput.ModePeriod> modePeriods) {
        modes = lengths(modePeriods).entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(COLOURS)
                .map(Map.Entry::getKey)
                .toList();
    }

    static boolean drawable(List<ReportInput.ModePeriod> modePeriods) {
        return !modePeriods.isEmpty() && modePeriods.size() <= MOST_PERIODS;
    }

    void draw(Plot plot, List<ReportInput.ModePeriod> modePeriods, double height) {
        var tints = new TreeMap<String, StringBuilder>();
        for (ReportInput.ModePeriod modePeriod : modePeriods) {
            double x = plot.x(modePeriod.period().from());
            double width = plot.x(modePeriod.period().to()) - x;
            plot.path(
                    styleOf(modePeriod.mode()),
                    Plot.box(x, height + 4, width, STRIP - 4),
                    PageText.name(modePeriod.mode()));
            tints.computeIfAbsent(styleOf(modePeriod.mode()), _ -> new StringBuilder())
                    .append(Plot.box(x, 0, width, height));
        }
        tints.forEach((style, boxes) -> plot.path("tint " + style, boxes));
        plot.label(height + STRIP - 5, "mode");
    }

    /** With each mode's share of the time. */
    String legend(List<ReportInput.ModePeriod> modePeriods, Span period) {
        Map<String, Long> lengths = lengths(modePeriods);
        var legend = new StringBuilder();
        for (String mode : modes) {
            Long length = lengths.remove(mode);
            if (length != null) {
                legend.append(Palette.key(
                        styleOf(mode),
                        PageText.name(mode) + " " + PageText.percent((double) length, (double) period.length())));
            }
        }
        legend.append(lengths.isEmpty() ? "" : Palette.key(Palette.REST, PageText.count(lengths.size(), "other")));
        return modePeriods.isEmpty()
                ? ""
                : "<p class=\"legend\"><b>Modes</b>" + legend
                        + (drawable(modePeriods) ? "" : "<span>(they change too often to draw)</span>") + "</p>\n";
    }

    private String styleOf(String mode) {
        return modes.contains(mode) ? "m" + modes.indexOf(mode) : Palette.REST;
    }

    private static Map<String, Long> lengths(List<ReportInput.ModePeriod> modePeriods) {
        var lengths = new TreeMap<String, Long>();
        modePeriods.forEach(modePeriod ->
                lengths.merge(modePeriod.mode(), modePeriod.period().length(), Long::sum));
        return lengths;
    }
}
