package symq.model.job;

import org.jspecify.annotations.Nullable;

/**
 * {@code count} equal sets of resources, each of which lives on one host.
 *
 * @param memoryBytes for one set; 0 if none was asked for
 * @param mpiProcesses the node file's lines for one set
 */
public record Chunk(
        int count,
        int processors,
        long memoryBytes,
        int gpus,
        @Nullable String gpuModel,
        @Nullable String host,
        int mpiProcesses,
        int ompThreads) {

    public static Chunk of(int count, int processors) {
        return new Chunk(count, processors, 0, 0, null, null, 1, processors);
    }

    public Chunk withMemory(long bytes) {
        return new Chunk(count, processors, bytes, gpus, gpuModel, host, mpiProcesses, ompThreads);
    }
}
