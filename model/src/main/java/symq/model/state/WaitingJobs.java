package symq.model.state;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;
import symq.model.JobId;
import symq.model.job.Job;

/**
 * One user's jobs that want to start, in runs of those that no rule and no planner can tell apart. So a plan's cost
 * follows how many kinds of job wait, and not how many jobs.
 *
 * @param byFirst the same runs, by the id of their oldest
 * @param widths how many runs there are that need at least each number of processors
 */
record WaitingJobs(
        PMap<DemandKey, TreePMap<JobId, Job>> byKey,
        TreePMap<JobId, SimilarJobs> byFirst,
        TreePMap<Long, Integer> widths) {
    static final WaitingJobs EMPTY = new WaitingJobs(HashTreePMap.empty(), TreePMap.empty(), TreePMap.empty());

    static WaitingJobs of(List<Job> jobs) {
        var runs = new HashMap<DemandKey, TreeMap<JobId, Job>>();
        DemandKey key = null;
        for (Job job : jobs) {
            // Neighbours are mostly alike.
            key = key != null && key.isOf(job) ? key : DemandKey.of(job);
            runs.computeIfAbsent(key, _ -> new TreeMap<>()).put(job.id(), job);
        }
        WaitingJobs line = EMPTY;
        for (Map.Entry<DemandKey, TreeMap<JobId, Job>> run : runs.entrySet()) {
            line = line.changed(run.getKey(), _ -> TreePMap.fromSortedMap(run.getValue()));
        }
        return line;
    }

    WaitingJobs with(Job job) {
        return changed(DemandKey.of(job), run -> run.plus(job.id(), job));
    }

    WaitingJobs without(Job job) {
        return changed(DemandKey.of(job), run -> run.minus(job.id()));
    }

    boolean isEmpty() {
        return byFirst.isEmpty();
    }

    private WaitingJobs changed(DemandKey key, UnaryOperator<TreePMap<JobId, Job>> change) {
        TreePMap<JobId, Job> before = byKey.getOrDefault(key, TreePMap.empty());
        TreePMap<JobId, Job> after = change.apply(before);
        TreePMap<JobId, SimilarJobs> others = before.isEmpty() ? byFirst : byFirst.minus(before.firstKey());
        // An application's components have requests of their own.
        long width = key.alone() != null && key.alone().isArray()
                ? 0
                : key.demand().resources().processors();
        int runs = widths.getOrDefault(width, 0) + Integer.signum(after.size()) - Integer.signum(before.size());
        TreePMap<Long, Integer> counted = runs == 0 ? widths.minus(width) : widths.plus(width, runs);
        return after.isEmpty()
                ? new WaitingJobs(byKey.minus(key), others, counted)
                : new WaitingJobs(
                        byKey.plus(key, after), others.plus(after.firstKey(), new SimilarJobs(key, after)), counted);
    }
}
