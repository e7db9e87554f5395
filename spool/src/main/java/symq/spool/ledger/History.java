package symq.spool.ledger;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import symq.model.JobId;
import symq.model.job.Job;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Gzip;
import symq.spool.store.Layout;
import symq.spool.store.Store;

/** Packed segments: old entries, and finished jobs that can be looked up by id. */
public final class History {
    private static final int SEGMENTS_PER_DIRECTORY = 1000;
    private static final Pattern LEADING_ID = Pattern.compile("\"body\":\\{\"id\":\"([^\"]+)\"");
    private static final Pattern ANY_ID = Pattern.compile("\"(\\d{1,18})[\"\\[-]");
    private static final Pattern BASE = Pattern.compile("base-(\\d{1,18})\\.json\\.gz");

    /**
     * Written last, so a segment that has one is complete.
     *
     * @param nextJobNumber at the segment's end: no job from there on can have finished in it
     * @param finished the numbers of the jobs that did
     */
    public record Index(long nextJobNumber, List<Range> finished) {
        public boolean holds(long job) {
            return finished.stream().anyMatch(range -> range.first() <= job && job <= range.last());
        }
    }

    public record Range(long first, long last) {}

    /**
     * @param first the oldest segment that still has its entries
     * @param remnants older ones, which have only some finished jobs
     */
    public record Kept(long first, List<Long> remnants) {
        /** The remnants, and then whole segments. */
        LongStream from(long segment, long end) {
            return LongStream.concat(
                    remnants.stream().mapToLong(number -> number).filter(number -> number < end),
                    LongStream.range(Math.max(first, segment), end));
        }
    }

    private final Context context;
    private final Map<Long, Index> indexes = new ConcurrentHashMap<>();

    public History(Context context) {
        this.context = context;
    }

    /** Whether the segment has been packed. Its index is the last of its files to get a name. */
    public boolean has(long segment) {
        return indexes.containsKey(segment)
                || context.store().read(file(segment, "index")).isPresent();
    }

    /** The entry after which the history begins: 0 until some of it has been removed. */
    public long baseNumber() {
        return bases().max().orElse(0);
    }

    /** The state after that entry. */
    public Optional<Checkpoints.Checkpoint> base() {
        long number = baseNumber();
        Path file = baseFile(number);
        if (number == 0) {
            return Optional.empty();
        }
        byte[] bytes = context.store().read(file).orElseThrow(() -> missing(file));
        return Optional.of(withRemedy(() -> new CheckpointCodec(context.envelope()).decode(bytes, file)));
    }

    public void saveBase(Checkpoints.Checkpoint base) {
        long number = base.link().number();
        byte[] compressed = new CheckpointCodec(context.envelope()).encode(base);
        context.store().publish(baseFile(number), compressed, Layout.PUBLIC_FILE, true);
        bases().filter(older -> older < number).forEach(older -> context.store().discard(baseFile(older)));
    }

    public Path baseFile(long number) {
        return context.layout().history().resolve("base-" + number + ".json.gz");
    }

    public long firstSegment() {
        return baseNumber() / context.segmentEntries();
    }

    public Kept kept() {
        long first = firstSegment();
        return new Kept(
                first,
                first == 0
                        ? List.of()
                        : segments().stream().filter(segment -> segment < first).toList());
    }

    /** Those of which any file is there, oldest first. */
    public List<Long> segments() {
        Path root = context.layout().history();
        return context.store().names(root).stream()
                .filter(name -> name.matches("\\d+k"))
                .flatMap(name -> context.store().names(root.resolve(name)).stream())
                .map(Context::leadingNumber)
                .filter(segment -> segment >= 0)
                .distinct()
                .sorted()
                .toList();
    }

    /** Keeps these finished jobs, in order of id, for a segment before the base. */
    public void saveRemnant(long segment, List<Job> jobs) {
        Store store = context.store();
        store.makeDirectory(directory(segment), Layout.PUBLIC_DIRECTORY);
        store.force(context.layout().history());
        List<byte[]> lines = jobs.stream().map(context.envelope()::seal).toList();
        store.publish(file(segment, "jobs.gz"), Gzip.compress(lines), Layout.PUBLIC_FILE, true);
        context.publish(file(segment, "index"), new Index(0, ranges(jobs)), true);
    }

    /** The bytes of a compressed file whose checksum matches. */
    public byte[] soundBytes(Path file) {
        byte[] bytes = context.store().read(file).orElseThrow(() -> missing(file));
        var _ = lines(bytes, file);
        return bytes;
    }

    private LongStream bases() {
        return context.store().names(context.layout().history()).stream()
                .map(BASE::matcher)
                .filter(Matcher::matches)
                .mapToLong(name -> Long.parseLong(name.group(1)));
    }

    /** Makes the segment durable, whoever wrote it. */
    public void secure(Segment segment) {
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
        context.publish(file(number, "index"), new Index(segment.state().nextJobNumber(), ranges(jobs.values())), true);
    }

    public List<Chain.Stored> entries(long segment) {
        Path file = file(segment, "entries.gz");
        return lines(file).stream()
                .map(line -> new Chain.Stored(open(line, Entry.class, file), line))
                .toList();
    }

    /** Empty unless it has been packed. */
    Optional<Chain.Stored> entry(Link link) {
        long segment = context.segmentOf(link.number());
        return has(segment)
                ? entries(segment).stream()
                        .filter(stored -> stored.entry().link().equals(link))
                        .findFirst()
                : Optional.empty();
    }

    /** The entries that may name a job with one of these numbers. Unpacking costs far less than parsing. */
    List<Entry> entriesNaming(long segment, Set<Long> jobs) {
        Path file = file(segment, "entries.gz");
        return lines(file).stream()
                .filter(line -> ANY_ID.matcher(new String(line, StandardCharsets.ISO_8859_1))
                        .results()
                        .anyMatch(id -> jobs.contains(Long.parseLong(id.group(1)))))
                .map(line -> open(line, Entry.class, file))
                .toList();
    }

    /** The one of the first {@code segments} in which a job was submitted, or else the first that is not packed. */
    long segmentOfSubmission(long job, long segments) {
        return segmentOfSubmission(job, firstSegment(), segments);
    }

    private long segmentOfSubmission(long job, long first, long segments) {
        long low = Math.min(first, segments);
        for (long high = segments; low < high; ) {
            long middle = (low + high) >>> 1;
            if (indexIfAny(middle).map(index -> index.nextJobNumber() > job).orElse(true)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** By id. */
    public List<Job> jobs(long segment) {
        Path file = file(segment, "jobs.gz");
        return jobLines(segment).stream()
                .map(line -> open(line, Job.class, file))
                .toList();
    }

    /** Searches the first {@code segments} segments, from the one in which the job was submitted. */
    Optional<Job> find(JobId id, Kept kept, long segments, Map<Long, List<byte[]>> unpacked) {
        return kept.from(segmentOfSubmission(id.number(), kept.first(), segments), segments)
                .filter(segment -> index(segment).holds(id.number()))
                .mapToObj(segment -> findIn(segment, id, unpacked))
                .flatMap(Optional::stream)
                .findFirst();
    }

    public Path directory(long segment) {
        return context.layout().history().resolve(segment / SEGMENTS_PER_DIRECTORY + "k");
    }

    public Index index(long segment) {
        return indexIfAny(segment)
                .or(() -> segment < firstSegment() ? Optional.of(new Index(0, List.of())) : Optional.empty())
                .orElseThrow(() -> missing(file(segment, "index")));
    }

    private Optional<Index> indexIfAny(long segment) {
        return Optional.ofNullable(indexes.get(segment)).or(() -> {
            Path file = file(segment, "index");
            Optional<Index> index = context.store().read(file).map(bytes -> open(bytes, Index.class, file));
            index.ifPresent(found -> indexes.put(segment, found));
            return index;
        });
    }

    /** The lines are in order of id, so only one needs parsing. */
    private Optional<Job> findIn(long segment, JobId id, Map<Long, List<byte[]>> unpacked) {
        Path file = file(segment, "jobs.gz");
        List<byte[]> lines = unpacked.computeIfAbsent(segment, _ -> jobLines(segment));
        int low = 0;
        for (int high = lines.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            int order = idIn(lines.get(middle), file).compareTo(id);
            if (order == 0) {
                return Optional.of(open(lines.get(middle), Job.class, file));
            }
            low = order < 0 ? middle + 1 : low;
            high = order < 0 ? high : middle;
        }
        return id.isArray() && low > 0
                ? Optional.of(open(lines.get(low - 1), Job.class, file)).filter(job -> job.answersTo(id))
                : Optional.empty();
    }

    private JobId idIn(byte[] line, Path file) {
        Matcher id = LEADING_ID.matcher(new String(line, 0, Math.min(line.length, 128), StandardCharsets.ISO_8859_1));
        return (id.find() ? JobId.parse(id.group(1)) : Optional.<JobId>empty())
                .orElseGet(() -> open(line, Job.class, file).id());
    }

    private List<byte[]> lines(Path file) {
        return lines(context.store().read(file).orElseThrow(() -> missing(file)), file);
    }

    /** None if the segment has just been removed. */
    private List<byte[]> jobLines(long segment) {
        Path file = file(segment, "jobs.gz");
        Optional<byte[]> bytes = context.store().read(file);
        return bytes.isEmpty() && segment < firstSegment()
                ? List.of()
                : lines(bytes.orElseThrow(() -> missing(file)), file);
    }

    private static List<byte[]> lines(byte[] compressed, Path file) {
        return withRemedy(() -> Gzip.lines(compressed, file));
    }

    private <T> T open(byte[] sealed, Class<T> type, Path file) {
        return withRemedy(() -> context.envelope().open(sealed, type, file));
    }

    private static <T> T withRemedy(Supplier<T> read) {
        try {
            return read.get();
        } catch (DamagedFileException damage) {
            throw new DamagedFileException(damage.getMessage() + DamagedFileException.REMEDY);
        }
    }

    public Path file(long segment, String ending) {
        return directory(segment).resolve(segment + "." + ending);
    }

    private static DamagedFileException missing(Path file) {
        return new DamagedFileException(file + " is missing" + DamagedFileException.REMEDY);
    }

    private static List<Range> ranges(Collection<Job> sorted) {
        var ranges = new ArrayList<Range>();
        for (Job job : sorted) {
            long first = job.id().number();
            long last = first + job.spec().numbersTaken() - 1;
            boolean extendsLast = !ranges.isEmpty() && first <= ranges.getLast().last() + 1;
            ranges.add(new Range(extendsLast ? ranges.removeLast().first() : first, last));
        }
        return ranges;
    }
}
