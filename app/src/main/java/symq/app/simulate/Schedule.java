package symq.app.simulate;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.app.simulate.Trace.TraceJob;

/**
 * What a replay came to. Times are the trace's own seconds.
 *
 * @param rows of the jobs that started
 * @param refusals how many jobs were refused, by the reason
 * @param neverStarted jobs that were accepted and that the rules never let start
 */
public record Schedule(List<Row> rows, int processors, Map<String, Integer> refusals, int neverStarted) {
    /** Keeps very short jobs from dominating the mean slowdown. */
    private static final double SLOWDOWN_FLOOR_SECONDS = 10;

    /**
     * @param start of its first run
     * @param end of its last; null if it gave way and the rules never let it go on
     */
    record Row(TraceJob job, long start, @Nullable Long end, GivingWay givingWay) {
        /** All the time in which it did no work that lasted: queued, suspended, or in a run that was lost. */
        long waited() {
            return requireNonNull(end) - job.submit() - job.run();
        }

        double boundedSlowdown() {
            return Math.max(1, (waited() + job.run()) / Math.max(SLOWDOWN_FLOOR_SECONDS, (double) job.run()));
        }
    }

    /** @param preemptions how often it was queued again */
    record GivingWay(boolean possible, int preemptions, int suspensions, long lostSeconds) {}

    /** By the names of the JSON. */
    public Map<String, Number> figures() {
        List<Row> done = rows.stream().filter(row -> row.end() != null).toList();
        double work = done.stream()
                .mapToDouble(row -> (double) row.job().run() * row.job().processors())
                .sum();
        double lost = rows.stream()
                .mapToDouble(row ->
                        (double) row.givingWay().lostSeconds() * row.job().processors())
                .sum();
        Map<Boolean, List<Row>> byGivingWay = done.stream()
                .collect(Collectors.partitioningBy(row -> row.givingWay().possible()));
        var figures = new LinkedHashMap<String, Number>();
        figures.put("jobs", done.size());
        figures.put(
                "mean_bounded_slowdown",
                done.stream().mapToDouble(Row::boundedSlowdown).average().orElse(0));
        figures.put(
                "max_bounded_slowdown",
                done.stream().mapToDouble(Row::boundedSlowdown).max().orElse(0));
        figures.put("mean_wait_s", meanWait(done));
        figures.put("max_wait_s", done.stream().mapToLong(Row::waited).max().orElse(0));
        figures.put("widest_tenth_mean_wait_s", meanWaitOfWidestTenth(done));
        figures.put("utilization", done.isEmpty() ? 0 : work / processors / (double) secondsSpannedBy(done));
        figures.put(
                "refused", refusals.values().stream().mapToInt(count -> count).sum());
        figures.put("never_started", neverStarted);
        figures.put("never_finished", rows.size() - done.size());
        figures.put(
                "preemptions",
                rows.stream().mapToLong(row -> row.givingWay().preemptions()).sum());
        figures.put(
                "suspensions",
                rows.stream().mapToLong(row -> row.givingWay().suspensions()).sum());
        figures.put("lost_processor_hours", lost / 3600);
        figures.put("lost_work_percent", lost == 0 ? 0 : 100 * lost / (lost + work));
        figures.put("yielding_jobs", requireNonNull(byGivingWay.get(true)).size());
        figures.put("yielding_mean_wait_s", meanWait(requireNonNull(byGivingWay.get(true))));
        figures.put("others_mean_wait_s", meanWait(requireNonNull(byGivingWay.get(false))));
        return figures;
    }

    public String csv(boolean withPreemptions) {
        var csv = new StringBuilder("job,submit,start,end,processors")
                .append(withPreemptions ? ",wait,preemptions,suspensions,lost_s\n" : "\n");
        rows.stream()
                .sorted(Comparator.comparingLong(row -> row.job().number()))
                .forEach(row -> {
                    TraceJob job = row.job();
                    GivingWay gave = row.givingWay();
                    csv.append(job.number() + "," + job.submit() + "," + row.start() + ","
                            + (row.end() == null ? "" : row.end()) + "," + job.processors());
                    if (withPreemptions) {
                        csv.append("," + (row.end() == null ? "" : row.waited()) + "," + gave.preemptions() + ","
                                + gave.suspensions() + "," + gave.lostSeconds());
                    }
                    csv.append('\n');
                });
        return csv.toString();
    }

    private static double meanWait(List<Row> done) {
        return done.stream().mapToLong(Row::waited).average().orElse(0);
    }

    /** Jobs of the width at the boundary share the places that are left. */
    private static double meanWaitOfWidestTenth(List<Row> done) {
        double places = done.size() / 10.0;
        double left = places;
        double sum = 0;
        var byWidth = new TreeMap<>(done.stream()
                .collect(
                        Collectors.groupingBy(row -> row.job().processors(), Collectors.summarizingLong(Row::waited))));
        for (var waits : byWidth.reversed().values()) {
            double taken = Math.min(left, (double) waits.getCount());
            sum += taken * waits.getAverage();
            left -= taken;
        }
        return done.isEmpty() ? 0 : sum / places;
    }

    private static long secondsSpannedBy(List<Row> done) {
        return done.stream().mapToLong(row -> requireNonNull(row.end())).max().orElseThrow()
                - done.stream().mapToLong(row -> row.job().submit()).min().orElseThrow();
    }
}
