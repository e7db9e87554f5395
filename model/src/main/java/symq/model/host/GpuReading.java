package symq.model.host;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;
import symq.model.site.Hardware;

/**
 * What one GPU did when its host last looked. It is in the host's report, and never in the ledger.
 *
 * @param device its number within the host, as slices have it
 * @param utilization in percent; null if the driver cannot tell, as of a MIG instance
 * @param usedBytes null if the driver cannot tell
 * @param holders every running attempt that holds it or a share of it, in use or not
 * @param outsiders the processes that compute on it and that no job owns, the first few
 */
public record GpuReading(
        int device,
        @Nullable Integer utilization,
        @Nullable Long usedBytes,
        List<Holder> holders,
        List<OutsideProcess> outsiders) {
    /**
     * @param utilization its own, in percent; null if that cannot be told
     * @param idleFor since it last computed there, or since it started; zero if that cannot be told
     */
    public record Holder(AttemptId attempt, @Nullable Integer utilization, long usedBytes, Duration idleFor) {}

    public record OutsideProcess(int pid, Hardware.Outsider whose, long usedBytes) {}
}
