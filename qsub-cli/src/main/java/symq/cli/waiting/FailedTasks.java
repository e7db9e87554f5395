package symq.cli.waiting;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import symq.cli.wording.ShortEnding;
import symq.model.JobId;
import symq.model.job.Job;

/** Says which of an array's tasks failed, and how. */
final class FailedTasks {
    private static final int MOST_ENDINGS = 8;
    private static final int MOST_RANGES = 20;

    private FailedTasks() {}

    /**
     * A line for each way of failing, the commonest first, and one on what to do. None if no task failed.
     *
     * @param ended the array's finished tasks
     * @param kept whether it can still be submitted again
     */
    static List<String> lines(JobId array, List<Job> ended, boolean kept) {
        Map<String, List<Integer>> byEnding = new TreeMap<>();
        for (Job task : ended) {
            if (ShortEnding.hasFailed(task)) {
                byEnding.computeIfAbsent(ShortEnding.of(Objects.requireNonNull(task.outcome())), _ -> new ArrayList<>())
                        .add(task.id().index());
            }
        }
        var lines = new ArrayList<String>();
        byEnding.entrySet().stream()
                .sorted(Comparator.comparingInt(way -> -way.getValue().size()))
                .limit(MOST_ENDINGS)
                .forEach(way -> lines.add("  " + way.getKey() + ": " + named(way.getValue())));
        if (byEnding.size() > MOST_ENDINGS) {
            lines.add("  and others in " + (byEnding.size() - MOST_ENDINGS) + " more way(s)");
        }
        if (!lines.isEmpty()) {
            lines.add("  qstat --failed '" + array + "' says more"
                    + (kept ? ", and qsub --again '" + array + "' runs them again" : ""));
        }
        return lines;
    }

    /** As {@code tasks 3,7-9}. A range with a step would hide which they are. */
    private static String named(List<Integer> indices) {
        List<Integer> sorted = indices.stream().sorted().toList();
        var ranges = new ArrayList<String>();
        int next = 0;
        while (next < sorted.size() && ranges.size() < MOST_RANGES) {
            int first = next++;
            while (next < sorted.size() && sorted.get(next) == sorted.get(next - 1) + 1) {
                next++;
            }
            ranges.add(sorted.get(first) + (next - first == 1 ? "" : "-" + sorted.get(next - 1)));
        }
        return (sorted.size() == 1 ? "task " : "tasks ")
                + String.join(",", ranges)
                + (next == sorted.size() ? "" : " and " + (sorted.size() - next) + " more");
    }
}
