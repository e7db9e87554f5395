package symq.model.resource;

import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a job or a reservation asks for.
 *
 * @param siteWide of the resources that are counted over the whole site, such as licences
 * @param ranks a run file's; null for any other job
 */
public record Resources(
        Size size,
        TimeLimits time,
        Amounts siteWide,
        Confinement confinement,
        @Nullable Ranks ranks) {
    public static final Resources DEFAULT =
            of(new Size(List.of(Chunk.of(1, 1)), Arrangement.PACK, Sharing.SHARED, false, 0, 0));

    public enum Arrangement {
        /** Chunks go anywhere. */
        FREE,
        /** All chunks go on one host. */
        PACK,
        /** Each chunk has a host of its own. */
        SCATTER,
        /** Each chunk has fields of its own. */
        VSCATTER
    }

    public enum Sharing {
        SHARED,
        /** Takes each field that it touches whole. */
        EXCL,
        /** Takes each host that it touches whole. */
        EXCLHOST
    }

    /** Room in any fields, with no limit on time. */
    public static Resources of(Size size) {
        return new Resources(size, TimeLimits.NONE, Amounts.NONE, Confinement.ANYWHERE, null);
    }

    /** Chunks that share their fields, may go in any, and have no limit on time. */
    public static Resources of(List<Chunk> chunks, Arrangement arrangement) {
        return of(new Size(chunks, arrangement, Sharing.SHARED, true, 0, 0));
    }

    public List<Chunk> chunks() {
        return size.chunks();
    }

    public Arrangement arrangement() {
        return size.arrangement();
    }

    public Sharing sharing() {
        return size.sharing();
    }

    public @Nullable Duration walltime() {
        return time.walltime();
    }

    public @Nullable Duration cpuTime() {
        return time.cpuTime();
    }

    /** All that it takes, in fields and of the site. */
    public Amounts total() {
        Amounts sum = siteWide;
        for (Chunk chunk : chunks()) {
            sum = sum.plus(chunk.amounts().times(chunk.count()));
        }
        return ranks == null ? sum : sum.with(Amounts.GPUS, gpus());
    }

    /** The memory, and the resources that are counted by field, of all its chunks. */
    public Amounts pooled() {
        Amounts sum = Amounts.NONE;
        for (Chunk chunk : chunks()) {
            sum = sum.plus(chunk.amounts().pooled().times(chunk.count()));
        }
        return sum;
    }

    public long chunkCount() {
        return total(_ -> 1);
    }

    public long processors() {
        return total(Amounts::processors);
    }

    public long memoryBytes() {
        return total(Amounts::memoryBytes);
    }

    public long gpus() {
        return ranks == null || ranks.withGpu().isEmpty() ? total(Amounts::gpus) : ranks.gpus();
    }

    /** What its chunks that have GPUs ask of them, each different need once. */
    public List<GpuNeeds> gpuNeeds() {
        return chunks().stream()
                .filter(chunk -> chunk.gpus() > 0)
                .map(Chunk::gpuNeeds)
                .distinct()
                .toList();
    }

    public boolean hasGpuShare() {
        for (Chunk chunk : chunks()) {
            if (chunk.gpuNeeds().isShare()) {
                return true;
            }
        }
        return false;
    }

    /** What it takes of the fields' capacity, in which a share of a GPU is nothing. */
    public Amounts ofCapacity() {
        Amounts all = total().minus(siteWide);
        return hasGpuShare()
                ? all.with(
                        Amounts.GPUS,
                        chunks().stream()
                                .mapToLong(chunk ->
                                        chunk.count() * chunk.withoutShare().gpus())
                                .sum())
                : all;
    }

    public Resources withSize(Size room) {
        return new Resources(room, time, siteWide, confinement, ranks);
    }

    public Resources withChunks(List<Chunk> chunks) {
        return withSize(size.withChunks(chunks));
    }

    public Resources withTime(TimeLimits limits) {
        return new Resources(size, limits, siteWide, confinement, ranks);
    }

    public Resources withWalltime(@Nullable Duration limit) {
        return withTime(new TimeLimits(limit, cpuTime()));
    }

    public Resources withSiteWide(Amounts amounts) {
        return new Resources(size, time, amounts, confinement, ranks);
    }

    public Resources confinedTo(Confinement fields) {
        return new Resources(size, time, siteWide, fields, ranks);
    }

    public Resources withRanks(Ranks processes) {
        return new Resources(size, time, siteWide, confinement, processes);
    }

    /** What counts against limits and budgets once the job has these slices: an exclusive job gets more than it asks for. */
    public Resources holding(List<Slice> slices) {
        return sharing() == Sharing.SHARED || ranks != null
                ? this
                : withChunks(slices.stream()
                        .map(slice -> new Chunk(1, slice.amounts(), Chunk.Needs.NONE, 1, 1))
                        .toList());
    }

    /** Whether any of the job could go there, as far as its confinement and its chunks' features say. */
    public boolean mayUse(Location field) {
        if (confinement.admits(field)) {
            List<Chunk> chunks = chunks();
            for (int i = 0; i < chunks.size(); i++) {
                if (chunks.get(i).mayUse(field)) {
                    return true;
                }
            }
        }
        return false;
    }

    private long total(ToLongFunction<Amounts> part) {
        long sum = 0;
        for (Chunk chunk : chunks()) {
            sum = Amounts.sum(sum, Amounts.product(part.applyAsLong(chunk.amounts()), chunk.count()));
        }
        return sum;
    }
}
