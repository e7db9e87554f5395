package symq.spool.ledger;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import symq.model.job.Job;

/**
 * The finished jobs of packed segments, for commands that ask the same thing every few seconds. A segment is read once
 * to learn whose jobs it has and from when, and after that only by a search that it may answer. Thread-safe.
 */
final class PackedJobs {
    /** Some 20 MB. */
    private static final int JOBS_HELD = 10_000;

    /** At most four bytes for each job of a segment, and a few for each user. */
    private static final class Summary {
        private final Instant firstSubmitted;
        private final Instant lastEnded;
        private final Set<Integer> owners;
        private final int[] nameHashes;

        Summary(List<Job> jobs) {
            firstSubmitted = jobs.stream()
                    .map(Job::submitted)
                    .min(Comparator.naturalOrder())
                    .orElse(Instant.MAX);
            lastEnded = jobs.stream()
                    .map(Job::modified)
                    .max(Comparator.naturalOrder())
                    .orElse(Instant.MAX);
            owners = jobs.stream().map(job -> job.owner().uid()).collect(Collectors.toUnmodifiableSet());
            nameHashes = jobs.stream()
                    .mapToInt(job -> HistorySearch.folded(job.spec().name()).hashCode())
                    .sorted()
                    .distinct()
                    .toArray();
        }

        boolean mayAnswer(HistorySearch search) {
            return !owners.isEmpty()
                    && !firstSubmitted.isAfter(search.until())
                    && (search.owners().isEmpty() || search.owners().stream().anyMatch(owners::contains))
                    && (search.names().isEmpty()
                            || search.names().stream()
                                    .anyMatch(name -> Arrays.binarySearch(nameHashes, name.hashCode()) >= 0));
        }
    }

    private final History history;
    private final Map<Long, Summary> summaries = new ConcurrentHashMap<>();

    /** By segment, the one that was used longest ago first. */
    private final LinkedHashMap<Long, List<Job>> held = new LinkedHashMap<>(16, 0.75f, true);

    private int heldJobs;

    PackedJobs(History history) {
        this.history = history;
    }

    /** Searches the first {@code segments} segments, back to the first that ended before the search begins. */
    void search(HistorySearch search, long segments, Consumer<Job> action) {
        long[] kept = history.kept().from(0, segments).toArray();
        var wanted = new ArrayDeque<Long>();
        for (int at = kept.length - 1; at >= 0; at--) {
            Summary summary = summary(kept[at]);
            if (summary.lastEnded.isBefore(search.since())) {
                break;
            }
            if (summary.mayAnswer(search)) {
                wanted.addFirst(kept[at]);
            }
        }
        wanted.forEach(segment -> jobs(segment).stream().filter(search::finds).forEach(action));
    }

    /** By id. */
    List<Job> jobs(long segment) {
        return ifHeld(segment).orElseGet(() -> hold(segment, history.jobs(segment)));
    }

    private synchronized Optional<List<Job>> ifHeld(long segment) {
        return Optional.ofNullable(held.get(segment));
    }

    private Summary summary(long segment) {
        Summary known = summaries.get(segment);
        if (known == null) {
            known = new Summary(history.index(segment).finished().isEmpty() ? List.of() : jobs(segment));
            summaries.put(segment, known);
        }
        return known;
    }

    private synchronized List<Job> hold(long segment, List<Job> jobs) {
        if (held.putIfAbsent(segment, jobs) == null) {
            heldJobs += jobs.size();
        }
        while (heldJobs > JOBS_HELD && held.size() > 1) {
            heldJobs -= held.pollFirstEntry().getValue().size();
        }
        return jobs;
    }
}
