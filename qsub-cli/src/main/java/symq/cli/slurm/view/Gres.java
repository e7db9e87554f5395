package symq.cli.slurm.view;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import symq.model.Indices;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.site.Machine;

/** A host's GPUs and the site's own resources there, as Slurm's generic resources. A text is empty if there are none. */
public final class Gres {
    private record Held(String kind, long amount, String devices) {
        @Override
        public String toString() {
            return kind + ":" + amount + devices;
        }
    }

    private final Map<String, List<Integer>> devicesByKind = new LinkedHashMap<>();
    private final Map<Integer, Long> shardsByDevice = new TreeMap<>();
    private final Amounts declared;

    public Gres(Machine machine, String host) {
        declared = machine.resourcesOn(host);
        for (Field field : machine.fieldsOn(host)) {
            for (int i = 0; i < field.gpus().size(); i++) {
                String model = field.gpus().get(i).model();
                devicesByKind
                        .computeIfAbsent(model == null ? "gpu" : "gpu:" + word(model), _ -> new ArrayList<>())
                        .add(field.firstGpu() + i);
                shardsByDevice.put(field.firstGpu() + i, field.gpus().get(i).shareableBytes() / Memory.SHARD_BYTES);
            }
        }
    }

    /** A model as one word, by which a job can ask for it too. */
    static String word(String model) {
        return model.toLowerCase(Locale.ROOT).replaceAll("[^\\p{Alnum}.-]+", "_");
    }

    public long gpus() {
        return devicesByKind.values().stream().mapToLong(List::size).sum();
    }

    /** Those that the host is said to have while these are its slices in use: none unless a card is given out in shares. */
    long shards(Collection<Slice> slices) {
        return Shards.in(slices) == 0
                ? 0
                : shardsByDevice.values().stream().mapToLong(Long::longValue).sum();
    }

    /** {@code gpu:a100:4,scratch:100}, and {@code shard:160} while these slices of the host hold any. */
    public String all(Collection<Slice> slices) {
        var text = new StringJoiner(",");
        devicesByKind.forEach((kind, devices) -> text.add(kind + ":" + devices.size()));
        if (shards(slices) > 0) {
            text.add(Shards.NAME + ":" + shards(slices));
        }
        declared.declared().forEach((name, amount) -> text.add(name + ":" + amount));
        return text.toString();
    }

    /** How much of each kind these slices of the host hold: {@code gpu:a100:2(IDX:0-1),scratch:0}. A card with shares on it is in use. */
    public String held(Collection<Slice> slices) {
        return kinds(slices, devices(slices)).stream().map(Held::toString).collect(Collectors.joining(","));
    }

    /** The same for one job, less the kinds of which it holds none. A share is only shards. */
    public String heldIfAny(Collection<Slice> slices) {
        return kinds(slices).stream()
                .filter(kind -> kind.amount() > 0)
                .map(Held::toString)
                .collect(Collectors.joining(","));
    }

    /** What slices of any hosts hold together: {@code gpu:a100:6}. */
    public static String inAll(Machine machine, List<Slice> slices) {
        var totals = new LinkedHashMap<String, Long>();
        byHost(slices)
                .forEach((host, own) -> new Gres(machine, host)
                        .kinds(own).stream()
                                .filter(kind -> kind.amount() > 0)
                                .forEach(kind -> totals.merge(kind.kind(), kind.amount(), Long::sum)));
        return totals.entrySet().stream()
                .map(total -> total.getKey() + ":" + total.getValue())
                .collect(Collectors.joining(","));
    }

    public static Map<String, List<Slice>> byHost(List<Slice> slices) {
        return slices.stream().collect(Collectors.groupingBy(Slice::host, LinkedHashMap::new, Collectors.toList()));
    }

    private List<Held> kinds(Collection<Slice> slices) {
        return kinds(
                slices,
                devices(slices).stream()
                        .filter(device -> Shards.on(device, slices) == 0)
                        .collect(Collectors.toSet()));
    }

    private List<Held> kinds(Collection<Slice> slices, Set<Integer> held) {
        var kinds = new ArrayList<Held>();
        devicesByKind.forEach((kind, devices) -> {
            List<Integer> own = devices.stream().filter(held::contains).toList();
            kinds.add(new Held(kind, own.size(), "(IDX:" + (own.isEmpty() ? "N/A" : ranges(own)) + ")"));
        });
        if (Shards.in(slices) > 0) {
            String byDevice = shardsByDevice.entrySet().stream()
                    .map(device -> Shards.on(device.getKey(), slices) + "/" + device.getValue())
                    .collect(Collectors.joining(",", "(", ")"));
            kinds.add(new Held(Shards.NAME, Shards.in(slices), byDevice));
        }
        Amounts pooled = Slice.pooledIn(slices.stream());
        declared.declared().keySet().forEach(name -> kinds.add(new Held(name, pooled.get(name), "")));
        return kinds;
    }

    static Set<Integer> devices(Collection<Slice> slices) {
        return slices.stream()
                .flatMap(slice -> slice.gpus().stream())
                .map(Slice.GpuSlot::device)
                .collect(Collectors.toSet());
    }

    /** Numbers of devices or CPUs: {@code 0-3,6}. */
    public static String ranges(Collection<Integer> numbers) {
        return TaskRanges.UNCUT.ranges(Indices.of(numbers.stream().mapToInt(Integer::intValue)));
    }
}
