package symq.handler.hardware;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.site.Hardware;

/**
 * What a host's GPUs did at one time.
 *
 * @param at when it was begun, by the monotonic clock
 * @param devices the sound cards and MIG instances, by their UUIDs
 */
public record GpuLook(Duration at, Map<String, Device> devices) {
    /** A figure is null if the driver cannot tell it. */
    public record Device(
            @Nullable Integer utilization, @Nullable Long usedBytes, List<Client> clients) {}

    /**
     * A process that computes on a device.
     *
     * @param pid 0 if the driver does not tell it
     * @param utilization its own; null unless that was asked for, and could be had
     * @param draws whether it uses the device for graphics too
     * @param lineage its pid and its ancestors'; none if it is not to be seen, being in another container or gone
     * @param contained whether it is in a container on this host
     */
    public record Client(
            int pid,
            @Nullable Long usedBytes,
            @Nullable Integer utilization,
            boolean draws,
            Hardware.Outsider whose,
            List<Integer> lineage,
            boolean contained) {}
}
