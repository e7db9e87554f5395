package symq.cli.status.site;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import symq.cli.status.job.JobFacts;
import symq.cli.status.layout.Attributes;
import symq.model.job.Job;

/** How many jobs are in each state. An array counts once. */
final class StateCounts {
    private final Map<String, Integer> byState = new HashMap<>();
    private int total;

    /** Of the live jobs. One that waits in several queues counts in each. */
    static Map<String, StateCounts> byQueue(JobFacts facts) {
        Map<String, StateCounts> all = new HashMap<>();
        for (Job job : facts.live().jobs()) {
            if (!job.id().isTask()) {
                JobFacts.queues(job)
                        .forEach(queue -> all.computeIfAbsent(queue, _ -> new StateCounts())
                                .add(facts.state(job)));
            }
        }
        return all;
    }

    /** Of the live jobs that are wanted, each once. */
    static StateCounts of(JobFacts facts, Predicate<Job> wanted) {
        var counts = new StateCounts();
        for (Job job : facts.live().jobs()) {
            if (!job.id().isTask() && wanted.test(job)) {
                counts.add(facts.state(job));
            }
        }
        return counts;
    }

    private void add(String state) {
        byState.merge(state, 1, Integer::sum);
        total++;
    }

    int total() {
        return total;
    }

    /** Those in any of these states. */
    int in(String letters) {
        return letters.chars()
                .map(letter -> byState.getOrDefault(Character.toString(letter), 0))
                .sum();
    }

    /** With those that are suspended, and the arrays that have begun. */
    int running() {
        return in("RSB");
    }

    void addTo(Attributes all) {
        all.add("total_jobs", total);
        all.add(
                "state_count",
                "Transit:0 Queued:%s Held:%s Waiting:%s Running:%s Exiting:%s Begun:%s"
                        .formatted(in("Q"), in("H"), in("W"), in("RS"), in("E"), in("B")));
    }
}
