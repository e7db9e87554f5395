package symq.app.simulate;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a replay came to. Times are the trace's own seconds.
 *
 * @param refusals how many jobs were refused, by the reason
 * @param neverStarted jobs that were accepted and that the rules never let start
 */
public record Schedule(List<Row> rows, int processors, Map<String, Integer> refusals, int neverStarted) {
    /** Keeps very short jobs from dominating the mean slowdown. */
    private static final double SLOWDOWN_FLOOR_SECONDS = 10;

    public record Row(long job, long submit, long start, long end, int processors) {
        long waited() {
            return start - submit;
        }

        double boundedSlowdown() {
            return Math.max(1, (double) (end - submit) / Math.max(SLOWDOWN_FLOOR_SECONDS, (double) (end - start)));
        }
    }

    /** By the names of the JSON. */
    public Map<String, Number> figures() {
        var figures = new LinkedHashMap<String, Number>();
        figures.put("jobs", rows.size());
        figures.put(
                "mean_bounded_slowdown",
                rows.stream().mapToDouble(Row::boundedSlowdown).average().orElse(0));
        figures.put(
                "max_bounded_slowdown",
                rows.stream().mapToDouble(Row::boundedSlowdown).max().orElse(0));
        figures.put(
                "mean_wait_s", rows.stream().mapToLong(Row::waited).average().orElse(0));
        figures.put("max_wait_s", rows.stream().mapToLong(Row::waited).max().orElse(0));
        figures.put("widest_tenth_mean_wait_s", meanWaitOfWidestTenth());
        figures.put("utilization", utilization());
        figures.put(
                "refused", refusals.values().stream().mapToInt(count -> count).sum());
        figures.put("never_started", neverStarted);
        return figures;
    }

    public String csv() {
        var csv = new StringBuilder("job,submit,start,end,processors\n");
        rows.stream()
                .sorted(Comparator.comparingLong(Row::job))
                .forEach(row -> csv.append(row.job() + "," + row.submit() + "," + row.start() + "," + row.end() + ","
                        + row.processors() + "\n"));
        return csv.toString();
    }

    /** Jobs of the width at the boundary share the places that are left. */
    private double meanWaitOfWidestTenth() {
        double places = rows.size() / 10.0;
        double left = places;
        double sum = 0;
        var byWidth = new TreeMap<>(
                rows.stream().collect(Collectors.groupingBy(Row::processors, Collectors.summarizingLong(Row::waited))));
        for (var waits : byWidth.reversed().values()) {
            double taken = Math.min(left, (double) waits.getCount());
            sum += taken * waits.getAverage();
            left -= taken;
        }
        return rows.isEmpty() ? 0 : sum / places;
    }

    private double utilization() {
        long first = rows.stream().mapToLong(Row::submit).min().orElse(0);
        long last = rows.stream().mapToLong(Row::end).max().orElse(0);
        double work = rows.stream()
                .mapToDouble(row -> (double) (row.end() - row.start()) * row.processors())
                .sum();
        return last == first ? 0 : work / processors / (double) (last - first);
    }
}
