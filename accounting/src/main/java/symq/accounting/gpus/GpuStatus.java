package symq.accounting.gpus;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.host.GpuReading;
import symq.model.job.Job;
import symq.model.site.Field;
import symq.model.site.Hardware;
import symq.model.site.Host;

/**
 * One card, or MIG instance, at one moment.
 *
 * @param index its number within the host
 * @param host null if it has never been heard from
 * @param holders by job id
 * @param reading null unless its host is up and could read it lately
 */
public record GpuStatus(
        Field field,
        int index,
        @Nullable Host host,
        List<Holder> holders,
        @Nullable GpuReading reading) {
    /** A shorter pause may be no more than the gap between two readings. */
    public static final Duration IDLE_AFTER = Duration.ofSeconds(5);

    public enum Condition {
        FREE,
        SHARED,
        HELD,
        FOREIGN,
        DRAINED,
        FAILED;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * @param shareBytes 0 unless it has a share
     * @param live null if there is no reading of it
     */
    public record Holder(Job job, long shareBytes, GpuReading.@Nullable Holder live) {
        /** Its own, in percent. */
        public Optional<Integer> utilization() {
            return Optional.ofNullable(live).map(GpuReading.Holder::utilization);
        }

        /** Empty if it is computing, or if that cannot be told. */
        public Optional<Duration> idleFor() {
            return Optional.ofNullable(live)
                    .map(GpuReading.Holder::idleFor)
                    .filter(idle -> idle.compareTo(IDLE_AFTER) >= 0);
        }
    }

    public Hardware.Gpu gpu() {
        return field.gpu(index);
    }

    /** A card that nobody could have is never free, also where that is its host's doing. */
    public Condition condition() {
        if (gpu().fault() != null) {
            return Condition.FAILED;
        }
        if (drainedBy() != null || (host != null && host.offline() != null)) {
            return Condition.DRAINED;
        }
        if (!holders.isEmpty()) {
            return sharedBytes() > 0 || field.spec().gpuSlots() > 1 ? Condition.SHARED : Condition.HELD;
        }
        if (host == null || host.contact() != Host.Contact.UP) {
            return host != null && host.contact() == Host.Contact.STOPPED ? Condition.DRAINED : Condition.FAILED;
        }
        return gpu().outsider() == null ? Condition.FREE : Condition.FOREIGN;
    }

    public @Nullable String drainedBy() {
        return field.drainedGpus().get(index);
    }

    /** The memory that has been given out in shares. */
    public long sharedBytes() {
        return holders.stream().mapToLong(Holder::shareBytes).sum();
    }

    /** In percent. */
    public @Nullable Integer utilization() {
        return reading == null ? null : reading.utilization();
    }

    public @Nullable Long usedBytes() {
        return reading == null ? null : reading.usedBytes();
    }

    /** For how long none of its holders has computed on it; empty if it has none, or if one does. */
    public Optional<Duration> idleFor() {
        return holders.stream().allMatch(holder -> holder.idleFor().isPresent())
                ? holders.stream().flatMap(holder -> holder.idleFor().stream()).min(Comparator.naturalOrder())
                : Optional.empty();
    }
}
