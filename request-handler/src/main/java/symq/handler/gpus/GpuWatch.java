package symq.handler.gpus;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.handler.hardware.GpuLook;
import symq.model.host.GpuReading;
import symq.model.site.Hardware;

/** Gives each look's figures to the attempts that hold the GPUs, and keeps the rest for the host's report. For one thread. */
public final class GpuWatch {
    /** A look counts for nothing once it is this old. */
    static final Duration STALE = Duration.ofSeconds(20);

    private static final int MOST_OUTSIDERS = 4;

    /** What the next looks should be like. */
    public record Wishes(boolean soon, boolean eachProcess) {
        public static final Wishes NONE = new Wishes(false, false);
    }

    private final List<GpuHolder> holders = new ArrayList<>();
    /** Each with the time of its end. */
    private final Map<GpuHolder, Duration> justLeft = new HashMap<>();

    private final Map<String, OutsiderMark> marks = new HashMap<>();
    private Map<Integer, DeviceUse> latest = Map.of();
    private Duration latestAt = Duration.ZERO;

    public void add(GpuHolder holder) {
        holders.add(holder);
    }

    /** Repeating it changes nothing. */
    public void remove(GpuHolder holder, Duration now) {
        justLeft.values().removeIf(ended -> isStale(ended, now));
        if (holders.remove(holder)) {
            justLeft.put(holder, now);
        }
    }

    /** @param offered the host's devices, by their numbers */
    public void see(GpuLook look, List<Hardware.Gpu> offered, Duration now) {
        // The first look that begins after an end may still have its processes, if the driver has not caught up.
        justLeft.values().removeIf(ended -> ended.compareTo(latestAt) < 0 || isStale(ended, now));
        var uses = new TreeMap<Integer, DeviceUse>();
        for (int device = 0; device < offered.size() && !isStale(look.at(), now); device++) {
            String uuid = offered.get(device).uuid();
            GpuLook.Device seen = uuid == null ? null : look.devices().get(uuid);
            if (uuid != null && seen != null) {
                DeviceUse use = sort(device, seen);
                uses.put(device, use);
                marks.computeIfAbsent(uuid, _ -> new OutsiderMark())
                        .see(
                                look.at(),
                                outsiders(use)
                                        .map(GpuReading.OutsideProcess::whose)
                                        .toList());
            }
        }
        for (GpuHolder holder : holders) {
            var parts = new HashMap<Integer, GpuHolder.Part>();
            uses.forEach((device, use) -> {
                if (holder.holds(device)) {
                    parts.put(device, use.partOf(holder));
                }
            });
            holder.count(look.at(), parts);
        }
        latest = uses;
        latestAt = look.at();
    }

    private DeviceUse sort(int device, GpuLook.Device seen) {
        DeviceUse before = latest.get(device);
        Set<Integer> known = before == null
                ? Set.of()
                : before.outsiders().stream().map(GpuLook.Client::pid).collect(Collectors.toSet());
        return new DeviceUse(device, seen, holding(holders, device), holding(justLeft.keySet(), device), known);
    }

    /** These devices, each with its outsider. A card that cannot be read keeps the one that it had. */
    public List<Hardware.Gpu> withOutsiders(List<Hardware.Gpu> gpus) {
        return gpus.stream()
                .map(gpu -> {
                    OutsiderMark mark = marks.get(requireNonNullElse(gpu.uuid(), ""));
                    return gpu.withOutsider(mark == null ? null : mark.named());
                })
                .toList();
    }

    /** None once the last look is stale. */
    public List<GpuReading> readings(Duration now) {
        return latest.entrySet().stream()
                .filter(_ -> !isStale(latestAt, now))
                .map(each -> reading(each.getKey(), each.getValue()))
                .toList();
    }

    public Wishes wishes() {
        return new Wishes(
                holders.stream().anyMatch(GpuHolder::looksOver),
                latest.values().stream().anyMatch(DeviceUse::isMixed));
    }

    private GpuReading reading(int device, DeviceUse use) {
        return new GpuReading(
                device,
                use.look().utilization(),
                use.look().usedBytes(),
                holding(holders, device).stream()
                        .map(holder -> holder.on(device))
                        .toList(),
                outsiders(use).limit(MOST_OUTSIDERS).toList());
    }

    /** The largest first. */
    private static Stream<GpuReading.OutsideProcess> outsiders(DeviceUse use) {
        return use.outsiders().stream()
                .map(client -> new GpuReading.OutsideProcess(
                        client.pid(), client.whose(), requireNonNullElse(client.usedBytes(), 0L)))
                .sorted(Comparator.comparingLong(GpuReading.OutsideProcess::usedBytes)
                        .reversed());
    }

    private static List<GpuHolder> holding(Collection<GpuHolder> some, int device) {
        return some.stream().filter(holder -> holder.holds(device)).toList();
    }

    private static boolean isStale(Duration at, Duration now) {
        return now.minus(at).compareTo(STALE) > 0;
    }
}
