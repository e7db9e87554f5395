package symq.model.job;

import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import symq.model.site.Field;

/**
 * What a job asks for.
 *
 * @param sized whether the user named a number of processors, rather than getting one by default
 * @param virtualMemoryBytes {@code vmem} for the whole job; 0 if not given
 * @param processMemoryBytes {@code pmem}, already multiplied into the chunks' memory; 0 if not given
 */
public record Resources(
        List<Chunk> chunks,
        Arrangement arrangement,
        Sharing sharing,
        boolean sized,
        @Nullable Duration walltime,
        @Nullable Duration cpuTime,
        long virtualMemoryBytes,
        long processMemoryBytes,
        @Nullable Ranks ranks,
        @Nullable Confinement confinement) {

    public static final Resources DEFAULT = new Resources(
            List.of(Chunk.of(1, 1)), Arrangement.PACK, Sharing.SHARED, false, null, null, 0, 0, null, null);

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

    /** Chunks that share their fields, may go in any, and have no limit on time. */
    public static Resources of(List<Chunk> chunks, Arrangement arrangement) {
        return new Resources(chunks, arrangement, Sharing.SHARED, true, null, null, 0, 0, null, null);
    }

    public long chunkCount() {
        return total(_ -> 1);
    }

    public long processors() {
        return total(Chunk::processors);
    }

    public long memoryBytes() {
        return total(Chunk::memoryBytes);
    }

    public long gpus() {
        return ranks == null || ranks.withGpu().isEmpty() ? total(Chunk::gpus) : ranks.gpus();
    }

    public Resources with(List<Chunk> newChunks, @Nullable Duration newWalltime) {
        return new Resources(
                newChunks,
                arrangement,
                sharing,
                sized,
                newWalltime,
                cpuTime,
                virtualMemoryBytes,
                processMemoryBytes,
                ranks,
                confinement);
    }

    public Resources withWalltime(@Nullable Duration limit) {
        return with(chunks, limit);
    }

    public Resources withRanks(Ranks processes) {
        return new Resources(
                chunks,
                arrangement,
                sharing,
                sized,
                walltime,
                cpuTime,
                virtualMemoryBytes,
                processMemoryBytes,
                processes,
                confinement);
    }

    public Resources confinedTo(@Nullable Confinement fields) {
        return new Resources(
                chunks,
                arrangement,
                sharing,
                sized,
                walltime,
                cpuTime,
                virtualMemoryBytes,
                processMemoryBytes,
                ranks,
                fields);
    }

    /** What counts against limits and budgets once the job has these slices: an exclusive job gets more than it asks for. */
    public Resources holding(List<Slice> slices) {
        if (sharing == Sharing.SHARED || ranks != null) {
            return this;
        }
        List<Chunk> held = slices.stream()
                .map(slice -> new Chunk(
                        1,
                        slice.processors().size(),
                        slice.memoryBytes(),
                        slice.gpus().size(),
                        null,
                        null,
                        1,
                        1))
                .toList();
        return with(held, walltime);
    }

    public boolean mayUse(Field field) {
        return confinement == null || confinement.admits(field);
    }

    /** Saturates, so that an absurd request is refused as too large rather than wrapping round. */
    private long total(ToLongFunction<Chunk> each) {
        long sum = 0;
        try {
            for (Chunk chunk : chunks) {
                sum = Math.addExact(sum, Math.multiplyExact(each.applyAsLong(chunk), chunk.count()));
            }
        } catch (ArithmeticException tooLarge) {
            return Long.MAX_VALUE;
        }
        return sum;
    }
}
