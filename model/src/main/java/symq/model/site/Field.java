package symq.model.site;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Amounts;
import symq.model.resource.Location;

/**
 * A field with every number known.
 *
 * @param firstProcessor its first processor, numbered within the host
 * @param firstPhysical the same processor, numbered across the site
 * @param memoryBytes the whole pool; {@link #UNKNOWN_MEMORY} until a host that must tell has done so
 * @param firstGpu its first GPU, numbered within the host
 * @param drainedGpus who drained each, by its number within the host
 * @param declared false for a host that joined by itself
 */
public record Field(
        FieldSpec spec,
        int processors,
        int firstProcessor,
        int firstPhysical,
        long memoryBytes,
        int firstGpu,
        List<Hardware.Gpu> gpus,
        Map<Integer, String> drainedGpus,
        boolean declared)
        implements Location {

    public static final long UNKNOWN_MEMORY = 1L << 60;

    @Override
    public String name() {
        return spec.name();
    }

    @Override
    public String host() {
        return spec.host();
    }

    @Override
    public @Nullable String machineClass() {
        return spec.machineClass();
    }

    @Override
    public List<String> features() {
        return spec.features();
    }

    /** All that it has, with its GPUs counted in slots. */
    public Amounts capacity() {
        return new Amounts(
                processors, memoryBytes, totalGpuSlots(), spec.resources().declared());
    }

    /** Its memory, and the resources that the site counts by field. */
    public Amounts pooled() {
        return new Amounts(0, memoryBytes, 0, spec.resources().declared());
    }

    public boolean hasProcessor(int ofHost) {
        return ofHost >= firstProcessor && ofHost < firstProcessor + processors;
    }

    public boolean hasGpu(int ofHost) {
        return ofHost >= firstGpu && ofHost < firstGpu + gpus.size();
    }

    /** @param device numbered within the host */
    public Hardware.Gpu gpu(int device) {
        return gpus.get(device - firstGpu);
    }

    /** Whether new jobs may have the GPU: it works, is not drained, and nobody computes on it outside the queue. */
    public boolean offersGpu(int device) {
        Hardware.Gpu gpu = gpu(device);
        return gpu.fault() == null && gpu.outsider() == null && !drainedGpus.containsKey(device);
    }

    /** The numbers of its GPUs within the host. */
    public IntStream devices() {
        return IntStream.range(firstGpu, firstGpu + gpus.size());
    }

    public int totalGpuSlots() {
        return gpus.size() * spec.gpuSlots();
    }
}
