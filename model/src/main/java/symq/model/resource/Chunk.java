package symq.model.resource;

import org.jspecify.annotations.Nullable;

/**
 * {@code count} equal sets of resources, each of which lives on one host.
 *
 * @param amounts of one set
 * @param mpiProcesses the node file's lines for one set
 */
public record Chunk(int count, Amounts amounts, Needs needs, int mpiProcesses, int ompThreads) {
    /** What it asks of its fields. A null host is any. */
    public record Needs(@Nullable String host, GpuNeeds gpu, Features features) {
        public static final Needs NONE = new Needs(null, GpuNeeds.ANY, Features.any());

        public Needs withHost(@Nullable String name) {
            return new Needs(name, gpu, features);
        }

        public Needs withGpu(GpuNeeds needed) {
            return new Needs(host, needed, features);
        }

        public Needs withFeatures(Features needed) {
            return new Needs(host, gpu, needed);
        }
    }

    public static Chunk of(int count, int processors) {
        return new Chunk(count, Amounts.of(processors, 0, 0), Needs.NONE, 1, processors);
    }

    public int processors() {
        return Math.clamp(amounts.processors(), Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    /** 0 if none was asked for. */
    public long memoryBytes() {
        return amounts.memoryBytes();
    }

    public int gpus() {
        return Math.clamp(amounts.gpus(), Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    public @Nullable String host() {
        return needs.host();
    }

    public GpuNeeds gpuNeeds() {
        return needs.gpu();
    }

    /** Its amounts without a share, which is one GPU to the job but takes none of a field's slots. */
    public Amounts withoutShare() {
        return needs.gpu().isShare() ? amounts.with(Amounts.GPUS, 0) : amounts;
    }

    /** Whether the field has the features that it needs. */
    public boolean mayUse(Location field) {
        return needs.features().isAny() || needs.features().metBy(field.features());
    }

    public Chunk withAmounts(Amounts each) {
        return new Chunk(count, each, needs, mpiProcesses, ompThreads);
    }

    public Chunk withNeeds(Needs others) {
        return new Chunk(count, amounts, others, mpiProcesses, ompThreads);
    }

    public Chunk withMemory(long bytes) {
        return withAmounts(amounts.with(Amounts.MEMORY, bytes));
    }
}
