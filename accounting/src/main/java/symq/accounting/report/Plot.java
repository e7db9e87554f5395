package symq.accounting.report;

import static symq.accounting.report.PageText.coordinate;

import java.time.ZoneId;

/** A drawing over time. The shapes stretch with the window; the labels are HTML beside them, and keep their size. */
final class Plot {
    static final int WIDTH = 1200;

    private final Span period;
    private final ZoneId zone;
    private final double height;
    private final StringBuilder shapes = new StringBuilder();
    private final StringBuilder labels = new StringBuilder();
    private final StringBuilder captions = new StringBuilder();

    /** @param height in pixels */
    Plot(Span period, ZoneId zone, double height) {
        this.period = period;
        this.zone = zone;
        this.height = height;
    }

    double x(long time) {
        return period.place(time) * WIDTH;
    }

    /** A rectangle, as part of a path. */
    static String box(double x, double y, double width, double tall) {
        return "M" + coordinate(x) + " " + coordinate(y) + "h" + coordinate(width) + "v" + coordinate(tall) + "h"
                + coordinate(-width) + "z";
    }

    void path(String style, CharSequence outline) {
        path(style, outline, "");
    }

    /** @param tip HTML, shown under the pointer */
    void path(String style, CharSequence outline, String tip) {
        if (!outline.isEmpty()) {
            shapes.append("<path class=\"")
                    .append(style)
                    .append("\" d=\"")
                    .append(outline)
                    .append(tip.isEmpty() ? "\"/>\n" : "\"><title>" + tip + "</title></path>\n");
        }
    }

    void rule(String style, double y) {
        path(style, "M0 " + coordinate(y) + "H" + WIDTH);
    }

    void label(double y, String html) {
        labels.append("<span style=\"top:" + coordinate(y) + "px\" title=\"" + html + "\">" + html + "</span>");
    }

    /** One line of text over a shape, cut to its width. */
    void caption(double x, double y, double width, String html) {
        captions.append("<span style=\"left:%s%%;top:%spx;width:%s%%\">%s</span>"
                .formatted(coordinate(100 * x / WIDTH), coordinate(y), coordinate(100 * width / WIDTH), html));
    }

    /** @param description HTML, for those who cannot see it */
    String html(String description) {
        var ticks = new StringBuilder();
        var lines = new StringBuilder();
        for (TimeAxis.Tick tick : TimeAxis.ticks(period, zone)) {
            lines.append("M" + coordinate(tick.place() * WIDTH) + " 0V" + coordinate(height));
            ticks.append("<span style=\"left:" + coordinate(tick.place() * 100) + "%\">" + tick.label() + "</span>");
        }
        return """
                <div class="plot"><div class="y">%s</div>
                <div class="area"><svg viewBox="0 0 %s %s" height="%3$s" preserveAspectRatio="none" role="img" aria-label="%s">
                %s<path class="grid" d="%s"/></svg>%s</div>
                <div class="x">%s</div></div>
                """.formatted(labels, WIDTH, coordinate(height), description, shapes, lines, captions, ticks);
    }
}
