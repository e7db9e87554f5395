package symq.handler.gpus;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import symq.handler.hardware.GpuLook;
import symq.model.host.GpuReading;
import symq.model.site.Hardware;

/** Gives each look's figures to the attempts that hold the GPUs, and keeps the rest for the host's report. For one thread. */
public final class GpuWatch {
    /** Once a look is this old, it counts only for its outsiders. */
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
    private final Map<Integer, OutsiderMark> markOfDevice = new HashMap<>();

    /** The pids in containers that have outlived their jobs since the last look. */
    private final Set<Integer> leftBehind = new HashSet<>();

    private Map<Integer, DeviceUse> latest = Map.of();
    private Duration latestAt = Duration.ZERO;

    public void add(GpuHolder holder) {
        holders.add(holder);
    }

    /**
     * A container of its that is still there takes the card at once, before the next job can. Repeating it changes nothing.
     *
     * @param lives whether there is a process with this pid
     */
    public void remove(GpuHolder holder, Duration now, IntPredicate lives) {
        justLeft.values().removeIf(ended -> isStale(ended, now));
        if (!holders.contains(holder)) {
            return;
        }
        latest.forEach((device, use) -> use.containersOf(holder).stream()
                .filter(client -> lives.test(client.pid()))
                .forEach(client -> {
                    leftBehind.add(client.pid());
                    requireNonNull(markOfDevice.get(device)).see(now, List.of(client.whose()));
                }));
        holders.remove(holder);
        justLeft.put(holder, now);
    }

    /** @param offered the host's devices, by their numbers */
    public void see(GpuLook look, List<Hardware.Gpu> offered, Duration now) {
        // The first look that begins after an end may still have its processes, if the driver has not caught up.
        justLeft.values().removeIf(ended -> ended.compareTo(latestAt) < 0 || isStale(ended, now));
        var uses = new TreeMap<Integer, DeviceUse>();
        for (int device = 0; device < offered.size(); device++) {
            String uuid = offered.get(device).uuid();
            GpuLook.Device seen = uuid == null ? null : look.devices().get(uuid);
            if (uuid == null || seen == null) {
                continue;
            }
            DeviceUse use = sort(device, seen);
            OutsiderMark mark = marks.computeIfAbsent(uuid, _ -> new OutsiderMark());
            markOfDevice.put(device, mark);
            boolean fresh = !isStale(look.at(), now);
            if (fresh) {
                uses.put(device, use);
            }
            // A slow driver's word that a card is busy is all that there is to go by.
            if (fresh || !use.outsiders().isEmpty()) {
                mark.see(
                        look.at(),
                        outsiders(use).map(GpuReading.OutsideProcess::whose).toList());
            }
        }
        leftBehind.clear();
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
        var known = new HashSet<>(leftBehind);
        if (before != null) {
            before.outsiders().forEach(client -> known.add(client.pid()));
        }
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
