package symq.model.resource;

import org.jspecify.annotations.Nullable;

/**
 * {@code count} equal sets of resources, each of which lives on one host.
 *
 * @param amounts of one set
 * @param mpiProcesses the node file's lines for one set
 */
public record Chunk(int count, Amounts amounts, Needs needs, int mpiProcesses, int ompThreads) {
    /** What it asks of its fields. A null host or model is any. */
    public record Needs(@Nullable String host, @Nullable String gpuModel, Features features) {
        public static final Needs NONE = new Needs(null, null, Features.any());

        public Needs withHost(@Nullable String name) {
            return new Needs(name, gpuModel, features);
        }

        public Needs withGpuModel(@Nullable String model) {
            return new Needs(host, model, features);
        }

        public Needs withFeatures(Features needed) {
            return new Needs(host, gpuModel, needed);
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

    public @Nullable String gpuModel() {
        return needs.gpuModel();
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
