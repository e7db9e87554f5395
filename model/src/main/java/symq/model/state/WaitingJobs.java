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
import symq.model.job.Demand;
import symq.model.job.Job;

/**
 * One user's jobs that want to start, in runs of those that no rule and no planner can tell apart. So a plan's cost
 * follows how many kinds of job wait, and not how many jobs.
 *
 * @param lanes the same runs, by the id of their oldest, apart for each place in line that they could have
 * @param widths how many runs there are that need at least each number of processors
 */
record WaitingJobs(
        PMap<DemandKey, TreePMap<JobId, Job>> byKey,
        TreePMap<Lane, TreePMap<JobId, SimilarJobs>> lanes,
        TreePMap<Long, Integer> widths) {
    record Lane(String queue, boolean preemptible) implements Comparable<Lane> {
        /** A job in several queues is in the lane of its first. */
        static Lane of(Demand demand) {
            return new Lane(demand.queues().isEmpty() ? "" : demand.queues().getFirst(), demand.preemptible());
        }

        @Override
        public int compareTo(Lane other) {
            return queue.equals(other.queue)
                    ? Boolean.compare(preemptible, other.preemptible)
                    : queue.compareTo(other.queue);
        }
    }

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
        return lanes.isEmpty();
    }

    private WaitingJobs changed(DemandKey key, UnaryOperator<TreePMap<JobId, Job>> change) {
        TreePMap<JobId, Job> before = byKey.getOrDefault(key, TreePMap.empty());
        TreePMap<JobId, Job> after = change.apply(before);
        Lane lane = Lane.of(key.demand());
        TreePMap<JobId, SimilarJobs> byFirst = lanes.getOrDefault(lane, TreePMap.empty());
        byFirst = before.isEmpty() ? byFirst : byFirst.minus(before.firstKey());
        byFirst = after.isEmpty() ? byFirst : byFirst.plus(after.firstKey(), new SimilarJobs(key, after));
        // An application's components have requests of their own.
        long width = key.alone() != null && key.alone().isArray()
                ? 0
                : key.demand().resources().processors();
        int runs = widths.getOrDefault(width, 0) + Integer.signum(after.size()) - Integer.signum(before.size());
        TreePMap<Long, Integer> counted = runs == 0 ? widths.minus(width) : widths.plus(width, runs);
        return new WaitingJobs(
                after.isEmpty() ? byKey.minus(key) : byKey.plus(key, after),
                byFirst.isEmpty() ? lanes.minus(lane) : lanes.plus(lane, byFirst),
                counted);
    }
}
