package symq.model.site;

import java.util.List;

/**
 * A field with every number known.
 *
 * @param firstProcessor its first processor, numbered within the host
 * @param firstPhysical the same processor, numbered across the site
 * @param memoryBytes the whole pool; {@link #UNKNOWN_MEMORY} until a host that must tell has done so
 * @param firstGpu its first GPU, numbered within the host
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
        boolean declared) {

    public static final long UNKNOWN_MEMORY = 1L << 60;

    public String name() {
        return spec.name();
    }

    public String host() {
        return spec.host();
    }

    public boolean hasProcessor(int ofHost) {
        return ofHost >= firstProcessor && ofHost < firstProcessor + processors;
    }

    public boolean hasGpu(int ofHost) {
        return ofHost >= firstGpu && ofHost < firstGpu + gpus.size();
    }

    public int totalGpuSlots() {
        return gpus.size() * spec.gpuSlots();
    }
}
