package symq.cli.status;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import symq.model.job.Job;

/** How many jobs are in each state. An array counts once. */
final class Census {
    private final Map<String, Integer> byState = new HashMap<>();
    private int total;

    /** Of the live jobs, by queue. */
    static Map<String, Census> byQueue(JobFacts facts) {
        Map<String, Census> all = new HashMap<>();
        for (Job job : facts.live().jobs()) {
            if (!job.id().isTask()) {
                all.computeIfAbsent(job.queue(), _ -> new Census()).add(facts.state(job), 1);
            }
        }
        return all;
    }

    static Census sum(Collection<Census> parts) {
        var sum = new Census();
        parts.forEach(part -> part.byState.forEach(sum::add));
        return sum;
    }

    private void add(String state, int count) {
        byState.merge(state, count, Integer::sum);
        total += count;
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
