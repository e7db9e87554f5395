package symq.accounting.report;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How busy each band of processors was in each step, for when the jobs are too many to draw. */
final class HeatMap {
    static final int STEPS = 300;
    private static final int SHADES = 5;

    private final Lanes lanes;
    private final List<LoadSeries> rows;

    HeatMap(Span period, Lanes lanes) {
        this.lanes = lanes;
        rows = Stream.generate(() -> new LoadSeries(period, STEPS))
                .limit(lanes.rows())
                .toList();
    }

    static String legend() {
        return IntStream.rangeClosed(1, SHADES)
                .mapToObj(shade ->
                        Palette.key("h" + shade, (shade - 1) * 100 / SHADES + "–" + shade * 100 / SHADES + "%"))
                .collect(Collectors.joining("", "<p class=\"legend\"><b>Busy</b>", "</p>\n"));
    }

    void add(Lanes.Piece piece, long start, long end) {
        Lanes.Lane lane = piece.lane();
        double from = (double) piece.first() * lane.rows() / lane.processors();
        double to = (double) (piece.first() + piece.count()) * lane.rows() / lane.processors();
        for (int row = (int) from; row < to; row++) {
            rows.get(lane.firstRow() + row).add(start, end, Math.min(to, row + 1) - Math.max(from, row));
        }
    }

    void draw(Plot plot) {
        List<StringBuilder> paths =
                Stream.generate(StringBuilder::new).limit(SHADES + 1).toList();
        int wide = Plot.WIDTH / STEPS;
        for (Lanes.Lane lane : lanes.all) {
            double tall = lane.height() / lane.rows();
            for (int row = 0; row < lane.rows(); row++) {
                int[] shades = Arrays.stream(rows.get(lane.firstRow() + row).means())
                        .mapToInt(busy -> Math.min(SHADES, (int) Math.ceil(busy * SHADES)))
                        .toArray();
                int from = 0;
                for (int step = 1; step <= STEPS; step++) {
                    if (step == STEPS || shades[step] != shades[from]) {
                        paths.get(shades[from])
                                .append(Plot.box(from * wide, lane.top() + row * tall, (step - from) * wide, tall));
                        from = step;
                    }
                }
            }
        }
        for (int shade = 1; shade <= SHADES; shade++) {
            plot.path("heat h" + shade, paths.get(shade));
        }
    }
}
