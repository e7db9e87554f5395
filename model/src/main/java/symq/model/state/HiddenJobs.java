package symq.model.state;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import symq.model.JobId;
import symq.model.Limits;

/**
 * The jobs of one user that have been taken out of listings. Kept by user, so that the request can be decided
 * without the history: whatever numbers a user names, only that user's jobs are hidden by them.
 *
 * @param ranges of job numbers, ascending, and neither overlapping nor adjacent
 */
public record HiddenJobs(int uid, List<Range> ranges) {
    public record Range(long first, long last) {}

    boolean has(long number) {
        int found = Collections.binarySearch(ranges, new Range(number, number), Comparator.comparingLong(Range::first));
        return found >= 0 || (found < -1 && ranges.get(-found - 2).last() >= number);
    }

    /** Beyond the limit, the oldest jobs are listed again. */
    HiddenJobs with(List<JobId> jobs) {
        var merged = new ArrayList<Range>();
        Stream.concat(ranges.stream(), jobs.stream().map(id -> new Range(id.number(), id.number())))
                .sorted(Comparator.comparingLong(Range::first))
                .forEachOrdered(range -> {
                    boolean joins = !merged.isEmpty()
                            && range.first() <= merged.getLast().last() + 1;
                    Range start = joins ? merged.removeLast() : range;
                    merged.add(new Range(start.first(), Math.max(start.last(), range.last())));
                });
        return new HiddenJobs(
                uid,
                List.copyOf(merged.subList(Math.max(0, merged.size() - Limits.HIDDEN_RANGES_PER_USER), merged.size())));
    }
}
