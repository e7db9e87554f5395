package symq.spool.ledger;

import java.time.Instant;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import symq.model.job.Job;

/**
 * Which finished jobs are wanted: those that ended at or after {@code since}, and were submitted by {@code until}.
 *
 * @param owners their uids; empty for anyone's
 * @param names in any case; empty for any name
 */
public record HistorySearch(Instant since, Instant until, Set<Integer> owners, Set<String> names) {
    public HistorySearch {
        names = names.stream().map(HistorySearch::folded).collect(Collectors.toUnmodifiableSet());
    }

    public static HistorySearch endedSince(Instant since) {
        return new HistorySearch(since, Instant.MAX, Set.of(), Set.of());
    }

    public boolean finds(Job job) {
        return !job.modified().isBefore(since)
                && !job.submitted().isAfter(until)
                && (owners.isEmpty() || owners.contains(job.owner().uid()))
                && (names.isEmpty() || names.contains(folded(job.spec().name())));
    }

    static String folded(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
