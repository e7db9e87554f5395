package symq.accounting.report;

import static symq.accounting.report.PageText.coordinate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Quantities over time, stacked. */
final class AreaChart {
    /** @param name HTML */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Layer(String style, String name, double[] means) {}

    private AreaChart() {}

    /** @param capacity drawn as a line, unless it is 0 */
    static String html(ReportInput subject, String description, int height, long capacity, List<Layer> layers) {
        double[] sums = new double[ReportTotals.STEPS];
        var tops = new ArrayList<double[]>();
        for (Layer layer : layers) {
            Arrays.setAll(sums, step -> sums[step] + layer.means()[step]);
            tops.add(sums.clone());
        }
        double most = Math.max(
                Math.max(1, (double) capacity), Arrays.stream(sums).max().orElseThrow());
        double scale = height / (most * 1.05);
        var plot = new Plot(subject.period(), subject.zone(), height);
        // Each layer hides the foot of the one above, which leaves no seams between them.
        for (int i = layers.size() - 1; i >= 0; i--) {
            plot.path(
                    layers.get(i).style(),
                    outline(tops.get(i), height, scale),
                    layers.get(i).name());
        }
        long stride = roundStride(most / 4);
        for (long level = 0; level <= most * 1.001; level += stride) {
            plot.rule("grid", height - level * scale);
            plot.label(height - level * scale, PageText.count(level));
        }
        if (capacity > 0) {
            plot.rule("capacity", height - capacity * scale);
        }
        return plot.html(description);
    }

    private static String outline(double[] tops, int height, double scale) {
        var path = new StringBuilder("M0 " + height);
        for (int step = 0; step < tops.length; step++) {
            path.append('V')
                    .append(coordinate(height - tops[step] * scale))
                    .append('h')
                    .append(Plot.WIDTH / tops.length);
        }
        return path + "V" + height + "z";
    }

    private static long roundStride(double least) {
        long power = (long) Math.pow(10, Math.floor(Math.log10(Math.max(1, least))));
        return LongStream.of(power, 2 * power, power * 5 / 2, 5 * power, 10 * power)
                .filter(stride -> stride >= least - 1e-6)
                .findFirst()
                .orElse(10 * power);
    }
}
