package symq.model.state;

import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;
import symq.model.User;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.job.Setback;
import symq.model.resource.Resources;

/**
 * One user's jobs that want to start, in runs of those that no rule and no planner can tell apart. So a plan's cost
 * follows how many kinds of job wait, and not how many jobs.
 *
 * @param byFirst the same runs, by the id of their oldest
 * @param widths how many runs there are of each {@link Kind#leastProcessors}
 */
record WaitingJobs(
        PMap<Kind, TreePMap<JobId, Job>> byKind,
        TreePMap<JobId, TreePMap<JobId, Job>> byFirst,
        TreePMap<Long, Integer> widths) {
    static final WaitingJobs EMPTY = new WaitingJobs(HashTreePMap.empty(), TreePMap.empty(), TreePMap.empty());

    /** @param alone the id of an application or a task, each of which may be a case of its own */
    record Kind(
            User owner,
            @Nullable String queue,
            @Nullable String project,
            Resources request,
            int priority,
            @Nullable Instant notBefore,
            List<Setback> setbacks,
            @Nullable JobId alone) {
        /** An application's components have requests of their own. */
        long leastProcessors() {
            return alone != null && alone.isArray() ? 0 : request.processors();
        }

        static Kind of(Job job) {
            JobSpec spec = job.spec();
            return new Kind(
                    job.owner(),
                    spec.queue(),
                    spec.demand().project(),
                    spec.resources(),
                    spec.demand().priority(),
                    spec.demand().notBefore(),
                    job.setbacks(),
                    job.id().isTask() || job.application() != null ? job.id() : null);
        }
    }

    static WaitingJobs of(List<Job> jobs) {
        var runs = new HashMap<Kind, TreeMap<JobId, Job>>();
        for (int at = 0; at < jobs.size(); ) {
            // Neighbours are mostly alike, which is quicker to see than to hash.
            Kind kind = Kind.of(jobs.get(at));
            TreeMap<JobId, Job> run = runs.computeIfAbsent(kind, _ -> new TreeMap<>());
            do {
                run.put(jobs.get(at).id(), jobs.get(at));
            } while (++at < jobs.size() && Kind.of(jobs.get(at)).equals(kind));
        }
        WaitingJobs line = EMPTY;
        for (Map.Entry<Kind, TreeMap<JobId, Job>> run : runs.entrySet()) {
            line = line.changed(run.getKey(), _ -> TreePMap.fromSortedMap(run.getValue()));
        }
        return line;
    }

    WaitingJobs with(Job job) {
        return changed(Kind.of(job), run -> run.plus(job.id(), job));
    }

    WaitingJobs without(Job job) {
        return changed(Kind.of(job), run -> run.minus(job.id()));
    }

    boolean isEmpty() {
        return byFirst.isEmpty();
    }

    /** A view. */
    Iterable<Collection<Job>> runs() {
        return () -> byFirst.values().stream().map(TreePMap::values).iterator();
    }

    private WaitingJobs changed(Kind kind, UnaryOperator<TreePMap<JobId, Job>> change) {
        TreePMap<JobId, Job> before = byKind.getOrDefault(kind, TreePMap.empty());
        TreePMap<JobId, Job> after = change.apply(before);
        TreePMap<JobId, TreePMap<JobId, Job>> others = before.isEmpty() ? byFirst : byFirst.minus(before.firstKey());
        long width = kind.leastProcessors();
        int runs = widths.getOrDefault(width, 0) + Integer.signum(after.size()) - Integer.signum(before.size());
        TreePMap<Long, Integer> counted = runs == 0 ? widths.minus(width) : widths.plus(width, runs);
        return after.isEmpty()
                ? new WaitingJobs(byKind.minus(kind), others, counted)
                : new WaitingJobs(byKind.plus(kind, after), others.plus(after.firstKey(), after), counted);
    }
}
