package symq.model.site;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a handler offers: what it found on its host, or was told by {@code symq start}. */
public record Hardware(int processors, long memoryBytes, List<Gpu> gpus, List<Cpu> cpus) {

    /** Hardware whose layout is not known. */
    public Hardware(int processors, long memoryBytes, List<Gpu> gpus) {
        this(processors, memoryBytes, gpus, List.of());
    }

    /**
     * Where the CPU behind one processor sits. Processors with an equal number share that part. A host has one of these for each
     * CPU that it may use, in order, or none.
     *
     * @param cache the last level's
     */
    public record Cpu(int core, int cache, int node) {}

    public record Gpu(@Nullable String uuid, @Nullable String model) {}
}
