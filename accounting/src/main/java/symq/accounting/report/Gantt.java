package symq.accounting.report;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The fields over a period: each job where they are few enough, else a heat map. */
final class Gantt {
    private static final int MOST_JOBS = 1500;
    private static final int MOST_PIECES = 12_000;
    /** So that a job of no length can still be seen and pointed at. */
    private static final double LEAST_WIDTH = 2;
    /** The smallest block with room for its job's name. */
    private static final double CAPTION_WIDTH = 70;

    private static final double CAPTION_HEIGHT = 16;

    private final Span period;
    private final Lanes lanes;
    private final HeatMap heat;
    private final List<ChartedRun> few = new ArrayList<>();
    private long jobs;
    private long pieces;
    private long homeless;

    Gantt(Span period, Lanes lanes) {
        this.period = period;
        this.lanes = lanes;
        heat = new HeatMap(period, lanes);
    }

    void add(ChartedRun run) {
        if (!ReportTotals.ranIn(period, run)) {
            return;
        }
        List<Lanes.Piece> own = lanes.piecesOf(run);
        List<Span> stretches = run.stretches();
        own.forEach(piece -> stretches.forEach(stretch -> heat.add(piece, stretch.from(), stretch.to())));
        homeless += own.isEmpty() ? 1 : 0;
        jobs++;
        pieces += (long) own.size() * stretches.size();
        if (showsJobs()) {
            few.add(run);
        }
    }

    /** Above 1 if the jobs are too many to draw. */
    double crowding() {
        return Math.max((double) jobs / MOST_JOBS, (double) pieces / MOST_PIECES);
    }

    boolean showsJobs() {
        return crowding() <= 1;
    }

    String html(ReportInput subject, Palette palette, ModeBands bands) {
        List<ReportInput.ModePeriod> modePeriods = subject.modes().apply(period);
        boolean banded = ModeBands.drawable(modePeriods);
        var plot = new Plot(period, subject.zone(), lanes.height() + (banded ? ModeBands.STRIP : 0));
        if (banded) {
            bands.draw(plot, modePeriods, lanes.height());
        }
        if (showsJobs()) {
            // The longest first, so that the shortest, which are drawn wider than they were, lie on top.
            few.sort(Comparator.comparingLong(run -> run.start() - run.end()));
            few.forEach(run -> plot.path(
                    "job " + palette.styleOf(run.payer().user()) + (isThin(run) ? " thin" : "")
                            + (run.preemptions().requeue() == null ? "" : " preempted"),
                    outline(run, plot),
                    tip(run, subject.zone())));
            few.forEach(run -> caption(run, plot));
        } else {
            heat.draw(plot);
        }
        for (Lanes.Lane lane : lanes.all) {
            plot.rule("edge", lane.top() + lane.height());
            plot.label(lane.top() + lane.height() / 2, lane.label());
        }
        return "<p class=\"note\">" + note() + "</p>\n"
                + plot.html("The fields, " + PageText.period(period, subject.zone()))
                + (showsJobs() ? palette.legend() : HeatMap.legend()) + bands.legend(modePeriods, period);
    }

    private String note() {
        return (showsJobs()
                        ? "Each block is a job on its processors. Point at one for its name."
                                + (few.stream()
                                                .anyMatch(
                                                        run -> run.preemptions().requeue() != null)
                                        ? " A pale one made way, and was queued again."
                                        : "")
                        : PageText.count(jobs)
                                + " jobs are too many to draw, so the shade is how busy the processors were in each "
                                + PageText.length((double) period.length() / HeatMap.STEPS) + ".")
                + (lanes.fieldsEach > 1
                        ? " A lane holds " + lanes.fieldsEach + " fields, and is named for its first."
                        : "")
                + (homeless > 0
                        ? " Left out: " + PageText.count(homeless, "job")
                                + " on processors that the site no longer has."
                        : "");
    }

    private String outline(ChartedRun run, Plot plot) {
        var outline = new StringBuilder();
        for (Span stretch : run.stretches()) {
            if (!period.has(stretch.from()) && period.overlap(stretch.from(), stretch.to()) == 0) {
                continue;
            }
            double width = Math.max(LEAST_WIDTH, plot.x(stretch.to()) - plot.x(stretch.from()));
            for (Lanes.Piece piece : lanes.piecesOf(run)) {
                outline.append(Plot.box(plot.x(stretch.from()), piece.top(), width, Math.max(0.5, piece.height())));
            }
        }
        return outline.toString();
    }

    /** A border would hide it. */
    private boolean isThin(ChartedRun run) {
        return lanes.piecesOf(run).stream().allMatch(piece -> piece.height() < 2);
    }

    private void caption(ChartedRun run, Plot plot) {
        double width = plot.x(run.stretches().getFirst().to()) - plot.x(run.start());
        lanes.piecesOf(run).stream()
                .filter(piece -> width >= CAPTION_WIDTH && piece.height() >= CAPTION_HEIGHT)
                .findFirst()
                .ifPresent(piece -> plot.caption(plot.x(run.start()), piece.top(), width, title(run)));
    }

    private static String title(ChartedRun run) {
        return PageText.name((run.job() + " " + run.name()).strip());
    }

    private String tip(ChartedRun run, ZoneId zone) {
        return "%s\n%s, %s\n%s for %s, after a wait of %s%s"
                .formatted(
                        title(run),
                        PageText.name(run.payer().user()),
                        PageText.count(run.processors(), "processor"),
                        PageText.time(run.start(), period, zone),
                        PageText.length((double) run.ran()),
                        PageText.length((double) run.waited()),
                        PreemptionSection.tip(run));
    }
}
