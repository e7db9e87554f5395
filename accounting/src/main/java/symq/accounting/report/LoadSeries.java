package symq.accounting.report;

import java.util.Arrays;

/** The mean of a quantity in each of a period's equal steps. Adding takes the same time however long a job ran. */
final class LoadSeries {
    private final Span period;
    /** How much each step's mean exceeds that of the one before. */
    private final double[] rises;

    LoadSeries(Span period, int steps) {
        this.period = period;
        rises = new double[steps + 2];
    }

    void add(long start, long end, double amount) {
        if (end > start) {
            rise(start, amount);
            rise(end, -amount);
        }
    }

    double[] means() {
        double[] means = new double[rises.length - 2];
        double level = 0;
        for (int step = 0; step < means.length; step++) {
            level += rises[step];
            // What rounding leaves of a rise and its fall is not load.
            means[step] = level < 1e-7 ? 0 : level;
        }
        return means;
    }

    private void rise(long time, double amount) {
        double place = period.place(time) * (rises.length - 2);
        int step = (int) place;
        rises[step] += amount * (step + 1 - place);
        rises[step + 1] += amount * (place - step);
    }

    /** Over the whole period. */
    double mean() {
        return Arrays.stream(means()).average().orElseThrow();
    }
}
