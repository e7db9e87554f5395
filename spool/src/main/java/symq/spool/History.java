package symq.spool;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import symq.model.job.Job;
import symq.model.job.JobId;

/** Packed segments: old entries, and finished jobs that can be looked up by id. */
final class History {
    private static final int SEGMENTS_PER_DIRECTORY = 1000;

    /**
     * Written last, so a segment that has one is complete.
     *
     * @param nextJobNumber at the segment's end: no job from there on can have finished in it
     * @param finished the numbers of the jobs that did
     */
    record Index(long nextJobNumber, List<Range> finished) {
        boolean holds(long job) {
            return finished.stream().anyMatch(range -> range.first() <= job && job <= range.last());
        }
    }

    record Range(long first, long last) {}

    private final Context context;
    private final Map<Long, Index> indexes = new ConcurrentHashMap<>();

    History(Context context) {
        this.context = context;
    }

    /** Whether the segment has been packed. Its index is the last of its files to get a name. */
    boolean has(long segment) {
        return indexes.containsKey(segment)
                || context.store().read(file(segment, "index")).isPresent();
    }

    /** Makes the segment durable, whoever wrote it. */
    void secure(Segment segment) {
        long number = segment.number();
        Store store = context.store();
        store.makeDirectory(directory(number), Layout.PUBLIC_DIRECTORY);
        store.force(context.layout().history());
        if (has(number)) {
            store.force(directory(number));
            return;
        }
        var jobs = new TreeMap<>(segment.finished());
        List<byte[]> entryLines =
                segment.entries().stream().map(Chain.Stored::bytes).toList();
        List<byte[]> jobLines =
                jobs.values().stream().map(context.envelope()::seal).toList();
        store.publish(file(number, "entries.gz"), Gzip.compress(entryLines), Layout.PUBLIC_FILE, true);
        store.publish(file(number, "jobs.gz"), Gzip.compress(jobLines), Layout.PUBLIC_FILE, true);
        context.publish(file(number, "index"), new Index(segment.state().nextJobNumber(), ranges(jobs.keySet())), true);
    }

    List<Chain.Stored> entries(long segment) {
        Path file = file(segment, "entries.gz");
        return lines(file).stream()
                .map(line -> new Chain.Stored(context.envelope().open(line, Entry.class, file), line))
                .toList();
    }

    /** The entries that may name a job with this number. Unpacking costs far less than parsing. */
    List<Entry> entriesNaming(long segment, long job) {
        Path file = file(segment, "entries.gz");
        Pattern id = Pattern.compile("\"" + job + "[\"\\[-]");
        return lines(file).stream()
                .filter(line -> id.matcher(new String(line, StandardCharsets.ISO_8859_1))
                        .find())
                .map(line -> context.envelope().open(line, Entry.class, file))
                .toList();
    }

    /** The one of the first {@code segments} in which a job was submitted, or else the first that is not packed. */
    long segmentOfSubmission(long job, long segments) {
        long low = 0;
        for (long high = segments; low < high; ) {
            long middle = (low + high) >>> 1;
            if (!has(middle) || index(middle).nextJobNumber() > job) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** By id. */
    List<Job> jobs(long segment) {
        Path file = file(segment, "jobs.gz");
        return lines(file).stream()
                .map(line -> context.envelope().open(line, Job.class, file))
                .toList();
    }

    /** Searches the first {@code segments} segments, from the one in which the job was submitted. */
    Optional<Job> find(JobId id, long segments, Map<Long, List<byte[]>> unpacked) {
        return LongStream.range(segmentOfSubmission(id.number(), segments), segments)
                .filter(segment -> index(segment).holds(id.number()))
                .mapToObj(segment -> findIn(segment, id, unpacked))
                .flatMap(Optional::stream)
                .findFirst();
    }

    Path directory(long segment) {
        return context.layout().history().resolve(Long.toString(segment / SEGMENTS_PER_DIRECTORY));
    }

    Index index(long segment) {
        Index index = indexes.get(segment);
        if (index == null) {
            Path file = file(segment, "index");
            index = context.read(file, Index.class).orElseThrow(() -> missing(file));
            indexes.put(segment, index);
        }
        return index;
    }

    /** The lines are in order of id, so few need parsing. */
    private Optional<Job> findIn(long segment, JobId id, Map<Long, List<byte[]>> unpacked) {
        Path file = file(segment, "jobs.gz");
        List<byte[]> lines = unpacked.computeIfAbsent(segment, _ -> lines(file));
        for (int low = 0, high = lines.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            Job job = context.envelope().open(lines.get(middle), Job.class, file);
            int order = job.id().compareTo(id);
            if (order == 0) {
                return Optional.of(job);
            }
            low = order < 0 ? middle + 1 : low;
            high = order < 0 ? high : middle;
        }
        return Optional.empty();
    }

    private List<byte[]> lines(Path file) {
        return Gzip.lines(context.store().read(file).orElseThrow(() -> missing(file)), file);
    }

    private Path file(long segment, String ending) {
        return directory(segment).resolve(segment + "." + ending);
    }

    private static SpoolException missing(Path file) {
        return new SpoolException(file + " is missing; restore it from a backup");
    }

    private static List<Range> ranges(Collection<JobId> sorted) {
        var ranges = new ArrayList<Range>();
        for (JobId id : sorted) {
            boolean extendsLast =
                    !ranges.isEmpty() && id.number() <= ranges.getLast().last() + 1;
            ranges.add(new Range(extendsLast ? ranges.removeLast().first() : id.number(), id.number()));
        }
        return ranges;
    }
}
