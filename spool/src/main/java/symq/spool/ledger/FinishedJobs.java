package symq.spool.ledger;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.job.PayloadRef;
import symq.spool.store.Context;

/** The jobs that had finished by the last {@link Ledger#refresh}: the latest from memory, the others from the history. Thread-safe. */
public final class FinishedJobs {
    private static final int SEGMENTS_UNPACKED = 100;

    /** What was found in memory, and how many packed segments have the other jobs. */
    private record Reach<T>(T recent, long segments) {}

    private final Context context;
    private final History history;
    private final PackedJobs packedJobs;
    private final Replica replica;
    private final Lock lock;

    /** @param lock guards the replica */
    FinishedJobs(Context context, History history, Replica replica, Lock lock) {
        this.context = context;
        this.history = history;
        this.packedJobs = new PackedJobs(history);
        this.replica = replica;
        this.lock = lock;
    }

    /** The job that {@link Job#answersTo} this id. */
    public Optional<Job> find(JobId id) {
        return finder().apply(id);
    }

    /** As {@link #find}, for many ids: it keeps the segments that it unpacks, up to a limit. For one thread, and not to be kept. */
    public Function<JobId, Optional<Job>> finder() {
        var unpacked = new LinkedHashMap<Long, List<byte[]>>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Long, List<byte[]>> eldest) {
                return size() > SEGMENTS_UNPACKED;
            }
        };
        var kept = new AtomicReference<History.@Nullable Kept>();
        return id -> {
            Reach<Optional<Job>> reach = reach(held -> held.recentlyFinished(id));
            return reach.recent()
                    .or(() -> history.find(
                            id,
                            requireNonNull(kept.updateAndGet(known -> known == null ? history.kept() : known)),
                            reach.segments(),
                            unpacked));
        };
    }

    /** All of them, a segment at a time. */
    public void forEach(Consumer<Job> action) {
        Reach<List<Job>> reach = reach(Replica::recentlyFinished);
        history.kept()
                .from(0, reach.segments())
                .forEach(segment -> history.jobs(segment).forEach(action));
        reach.recent().forEach(action);
    }

    /** Those that the search finds. Its cost does not grow with the history before the search begins. */
    public void search(HistorySearch search, Consumer<Job> action) {
        Reach<List<Job>> reach = reach(Replica::recentlyFinished);
        packedJobs.search(search, reach.segments(), action);
        reach.recent().stream().filter(search::finds).forEach(action);
    }

    /**
     * Those, tasks aside, that had these payloads. It reads back from the newest segment until it has met each payload, and no
     * further than their submissions.
     */
    public List<Job> withPayloads(Set<PayloadRef> payloads) {
        Reach<List<Job>> reach = reach(Replica::recentlyFinished);
        Predicate<Job> wanted = job -> !job.id().isTask() && payloads.contains(job.payload());
        var found = new ArrayList<>(reach.recent().stream().filter(wanted).toList());
        var left = new HashSet<>(payloads);
        for (long segment = reach.segments() - 1; segment >= 0; segment--) {
            found.forEach(job -> left.remove(job.payload()));
            long end = (segment + 1) * context.segmentEntries();
            if (left.stream().allMatch(ref -> ref.seen() >= end) || segment < history.firstSegment()) {
                break;
            }
            packedJobs.jobs(segment).stream().filter(wanted).forEach(found::add);
        }
        return found;
    }

    /** Only the segments that hold any of the array's tasks are read. */
    public List<Job> tasksOf(JobId array) {
        Reach<List<Job>> reach = reach(Replica::recentlyFinished);
        Stream<Job> packed = history.kept()
                .from(history.segmentOfSubmission(array.number(), reach.segments()), reach.segments())
                .filter(segment -> history.index(segment).holds(array.number()))
                .boxed()
                .flatMap(segment -> packedJobs.jobs(segment).stream());
        return Stream.concat(packed, reach.recent().stream())
                .filter(job -> job.id().isTask() && job.id().number() == array.number())
                .toList();
    }

    private <T> Reach<T> reach(Function<Replica, T> recent) {
        lock.lock();
        try {
            return new Reach<>(recent.apply(replica), replica.segmentsBehind());
        } finally {
            lock.unlock();
        }
    }
}
