package symq.handler.gpus;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import symq.handler.hardware.GpuLook;
import symq.model.AttemptId;
import symq.model.host.GpuReading;
import symq.model.outcome.GpuUse;
import symq.model.resource.Slice;

/** An attempt that has GPUs on this host, and what it has done with them. */
public final class GpuHolder {
    /** It is over its share once every look for this long, and at least so many, have said so. */
    static final Duration OVER_FOR = Duration.ofSeconds(3);

    static final int OVER_LOOKS = 3;

    public record Excess(long usedBytes, long shareBytes) {}

    /** All that a later handler needs. */
    public record Tally(GpuUse use, Map<Integer, Duration> idleFor) {
        public static final Tally NONE = new Tally(GpuUse.NONE, Map.of());
    }

    /**
     * Its part in one look at one of its devices.
     *
     * @param provenBytes those of {@code usedBytes} that are its own processes' for certain
     * @param utilization null if it is not known
     */
    record Part(long usedBytes, long provenBytes, @Nullable Integer utilization) {}

    private record Spell(Duration since, int looks) {}

    private final AttemptId attempt;
    private final List<Slice.GpuSlot> slots;
    private final IntSupplier root;
    private boolean suspended;
    private final Map<Integer, Duration> idleFor;
    private final Map<Integer, Spell> over = new HashMap<>();
    private Map<Integer, Part> latest = Map.of();
    private GpuUse use;
    private Duration countedTo;
    private @Nullable Excess excess;

    /** @param root gives the pid that all of its processes descend from, or 0 while it has none */
    public GpuHolder(AttemptId attempt, List<Slice.GpuSlot> slots, IntSupplier root, Tally before, Duration now) {
        this.attempt = attempt;
        this.slots = slots;
        this.root = root;
        this.use = before.use();
        this.idleFor = new HashMap<>(before.idleFor());
        this.countedTo = now;
    }

    public Tally tally() {
        return new Tally(use, Map.copyOf(idleFor));
    }

    /** Present for good once it has stayed over its share. */
    public Optional<Excess> excess() {
        return Optional.ofNullable(excess);
    }

    /** While it is, it cannot be blamed for leaving its cards idle. */
    public void setSuspended(boolean now) {
        suspended = now;
    }

    boolean holds(int device) {
        return slots.stream().anyMatch(slot -> slot.device() == device);
    }

    /** 0 unless it has shares of the device. */
    long shareOf(int device) {
        return slots.stream()
                .filter(slot -> slot.device() == device)
                .mapToLong(Slice.GpuSlot::shareBytes)
                .sum();
    }

    boolean started(GpuLook.Client client) {
        return client.lineage().contains(root.getAsInt());
    }

    boolean looksOver() {
        return excess == null && !over.isEmpty();
    }

    GpuReading.Holder on(int device) {
        Part part = latest.get(device);
        return new GpuReading.Holder(
                attempt,
                part == null ? null : part.utilization(),
                part == null ? 0 : part.usedBytes(),
                idleFor.getOrDefault(device, Duration.ZERO));
    }

    /** Each look stands for the time since the last, unless that is so long that nobody can say what happened. */
    void count(Duration at, Map<Integer, Part> parts) {
        Duration span = at.minus(countedTo);
        if (span.isNegative()) {
            return;
        }
        if (span.compareTo(GpuWatch.STALE) > 0) {
            span = Duration.ZERO;
            over.clear();
        }
        countedTo = at;
        latest = parts;
        over.keySet().retainAll(parts.keySet());
        for (Map.Entry<Integer, Part> each : parts.entrySet()) {
            countTime(each.getKey(), suspended ? null : each.getValue().utilization(), span);
            compareWithShare(each.getKey(), each.getValue().provenBytes(), at);
        }
        long bytes = parts.values().stream().mapToLong(Part::usedBytes).sum();
        use = new GpuUse(use.watched(), use.busy(), use.idle(), Math.max(use.peakBytes(), bytes));
    }

    private void countTime(int device, @Nullable Integer utilization, Duration span) {
        if (utilization != null) {
            Duration whole = Duration.ofMillis(span.toMillis());
            Duration busy = Duration.ofMillis(Math.round(whole.toMillis() * utilization / 100.0));
            use = use.alongside(new GpuUse(whole, busy, utilization == 0 ? whole : Duration.ZERO, 0));
            if (utilization == 0) {
                idleFor.merge(device, whole, Duration::plus);
                return;
            }
        }
        idleFor.remove(device);
    }

    private void compareWithShare(int device, long bytes, Duration at) {
        long share = shareOf(device);
        if (share == 0 || bytes <= share) {
            over.remove(device);
            return;
        }
        Spell before = over.getOrDefault(device, new Spell(at, 0));
        var spell = new Spell(before.since(), before.looks() + 1);
        over.put(device, spell);
        if (excess == null
                && spell.looks() >= OVER_LOOKS
                && at.minus(spell.since()).compareTo(OVER_FOR) >= 0) {
            excess = new Excess(bytes, share);
        }
    }
}
