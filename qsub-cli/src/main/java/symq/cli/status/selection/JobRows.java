package symq.cli.status.selection;

import static java.util.Objects.requireNonNull;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import symq.model.JobId;
import symq.model.job.Job;

/** The jobs of a listing, each once. A task is kept as its index and made when it is read, as there may be a million. */
final class JobRows extends AbstractList<Job> implements RandomAccess {
    private static final int INDICES_PER_BLOCK = 512;

    private final NavigableMap<Integer, IntFunction<Job>> byFirstRow = new TreeMap<>();
    private final Set<JobId> listedJobs = new HashSet<>();
    private final Map<JobId, BitSet> listedTasksByBlock = new HashMap<>();

    /** Those since the last tasks. They share a part, so that most listings have only one. */
    private List<Job> latestJobs = new ArrayList<>();

    private int size;

    void addJob(Job job) {
        if (markListed(job.id())) {
            if (latestJobs.isEmpty()) {
                byFirstRow.put(size, latestJobs::get);
            }
            latestJobs.add(job);
            size++;
        }
    }

    void addTasks(JobId array, IntStream indices, IntFunction<Job> task) {
        int[] fresh = indices.filter(index -> markListed(array.task(index))).toArray();
        if (fresh.length > 0) {
            byFirstRow.put(size, place -> task.apply(fresh[place]));
            size += fresh.length;
            latestJobs = new ArrayList<>();
        }
    }

    @Override
    public Job get(int row) {
        Map.Entry<Integer, IntFunction<Job>> part =
                requireNonNull(byFirstRow.floorEntry(Objects.checkIndex(row, size)));
        return part.getValue().apply(row - part.getKey());
    }

    @Override
    public int size() {
        return size;
    }

    /** False if it was listed already. */
    private boolean markListed(JobId id) {
        if (!id.isTask()) {
            return listedJobs.add(id);
        }
        JobId block = id.task(id.index() / INDICES_PER_BLOCK);
        int bit = id.index() % INDICES_PER_BLOCK;
        BitSet listed = listedTasksByBlock.computeIfAbsent(block, _ -> new BitSet());
        boolean fresh = !listed.get(bit);
        listed.set(bit);
        return fresh;
    }
}
