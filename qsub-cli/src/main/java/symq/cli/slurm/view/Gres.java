package symq.cli.slurm.view;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import symq.model.job.Indices;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.site.Machine;

/** A host's GPUs and the site's own resources there, as Slurm's generic resources. A text is empty if there are none. */
public final class Gres {
    private record Share(String kind, long amount, String devices) {
        @Override
        public String toString() {
            return kind + ":" + amount + devices;
        }
    }

    private final Map<String, List<Integer>> devicesByKind = new LinkedHashMap<>();
    private final Amounts declared;

    public Gres(Machine machine, String host) {
        declared = machine.resourcesOn(host);
        for (Field field : machine.fieldsOn(host)) {
            for (int i = 0; i < field.gpus().size(); i++) {
                String model = field.gpus().get(i).model();
                devicesByKind
                        .computeIfAbsent(model == null ? "gpu" : "gpu:" + word(model), _ -> new ArrayList<>())
                        .add(field.firstGpu() + i);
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

    /** {@code gpu:a100:4,scratch:100} */
    public String all() {
        var text = new StringJoiner(",");
        devicesByKind.forEach((kind, devices) -> text.add(kind + ":" + devices.size()));
        declared.declared().forEach((name, amount) -> text.add(name + ":" + amount));
        return text.toString();
    }

    /** How much of each kind these slices of the host hold: {@code gpu:a100:2(IDX:0-1),scratch:0}. */
    public String held(Collection<Slice> slices) {
        return shares(slices).stream().map(Share::toString).collect(Collectors.joining(","));
    }

    /** The same, less the kinds of which they hold none. */
    public String heldIfAny(Collection<Slice> slices) {
        return shares(slices).stream()
                .filter(share -> share.amount() > 0)
                .map(Share::toString)
                .collect(Collectors.joining(","));
    }

    /** What slices of any hosts hold together: {@code gpu:a100:6}. */
    public static String inAll(Machine machine, List<Slice> slices) {
        var totals = new LinkedHashMap<String, Long>();
        byHost(slices)
                .forEach((host, own) -> new Gres(machine, host)
                        .shares(own).stream()
                                .filter(share -> share.amount() > 0)
                                .forEach(share -> totals.merge(share.kind(), share.amount(), Long::sum)));
        return totals.entrySet().stream()
                .map(total -> total.getKey() + ":" + total.getValue())
                .collect(Collectors.joining(","));
    }

    public static Map<String, List<Slice>> byHost(List<Slice> slices) {
        return slices.stream().collect(Collectors.groupingBy(Slice::host, LinkedHashMap::new, Collectors.toList()));
    }

    private List<Share> shares(Collection<Slice> slices) {
        Set<Integer> held = devices(slices);
        var shares = new ArrayList<Share>();
        devicesByKind.forEach((kind, devices) -> {
            List<Integer> own = devices.stream().filter(held::contains).toList();
            shares.add(new Share(kind, own.size(), "(IDX:" + (own.isEmpty() ? "N/A" : ranges(own)) + ")"));
        });
        Amounts pooled = Slice.pooledIn(slices.stream());
        declared.declared().keySet().forEach(name -> shares.add(new Share(name, pooled.get(name), "")));
        return shares;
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
