package symq.model.site;

import org.jspecify.annotations.Nullable;

/**
 * A GPU that an operator, or an owner of its host, has taken out of service.
 *
 * @param device its number within the host when it was drained
 * @param uuid by which it is known again if the numbers shift; null if it has none
 */
public record DrainedGpu(int device, @Nullable String uuid, String by) {
    public boolean is(int number, Hardware.Gpu gpu) {
        return (uuid == null || gpu.uuid() == null) ? device == number : uuid.equals(gpu.uuid());
    }
}
