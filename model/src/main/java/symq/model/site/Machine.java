package symq.model.site;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;

/** The site's fields in order, resolved from the site file and the hosts' hardware. */
public final class Machine {
    private final List<Field> fields = new ArrayList<>();
    private final Map<String, List<Field>> byHost = new LinkedHashMap<>();

    /** Of the fields and the site, with GPUs counted in slots, and without memory that is not known. */
    private Amounts total;

    private boolean hasMigInstances;
    /** Of the whole cards whose memory is known. */
    private final NavigableSet<Long> cardSizes = new TreeSet<>();

    private final Supplier<Distances> measure;

    /** Made when first asked for. Threads that race make equal ones. */
    private volatile @Nullable Distances distances;

    /** @param autoJoin whether hosts that the site file omits get a field each */
    public Machine(Site site, Map<String, Host> hosts, boolean autoJoin) {
        total = site.catalog().siteWide();
        Map<String, List<FieldSpec>> declared = site.fields().stream().collect(Collectors.groupingBy(FieldSpec::host));
        for (FieldSpec spec : site.fields()) {
            add(spec, requireNonNull(declared.get(spec.host())), hosts.get(spec.host()), true);
        }
        Set<String> names = site.fields().stream().map(FieldSpec::name).collect(Collectors.toCollection(HashSet::new));
        for (Host host : hosts.values()) {
            if (autoJoin
                    && !declared.containsKey(host.name())
                    && host.hardware().processors() > 0) {
                String name = host.name();
                while (!names.add(name)) {
                    name += "_";
                }
                FieldSpec spec = FieldSpec.wholeHost(name, host.name());
                add(spec, List.of(spec), host, false);
            }
        }
        Map<String, List<Hardware.Cpu>> cpus = new HashMap<>();
        hosts.forEach((name, host) -> cpus.put(name, host.hardware().cpus()));
        measure = () -> Distances.of(fields, site.links(), name -> cpus.getOrDefault(name, List.of()));
    }

    public List<Field> fields() {
        return Collections.unmodifiableList(fields);
    }

    public long processors() {
        return total.processors();
    }

    public boolean hasMigInstances() {
        return hasMigInstances;
    }

    public Distances distances() {
        Distances known = distances;
        if (known == null) {
            known = measure.get();
            distances = known;
        }
        return known;
    }

    /** The hosts that have fields, in the order of their first. */
    public Set<String> hosts() {
        return Collections.unmodifiableSet(byHost.keySet());
    }

    public List<Field> fieldsOn(String host) {
        return Collections.unmodifiableList(byHost.getOrDefault(host, List.of()));
    }

    /** What a host's fields have of the site's own resources. */
    public Amounts resourcesOn(String host) {
        return fieldsOn(host).stream().map(field -> field.spec().resources()).reduce(Amounts.NONE, Amounts::plus);
    }

    /** The fields of these slices, less any that the site no longer has. */
    public List<Field> fieldsOf(List<Slice> slices) {
        return slices.stream()
                .flatMap(slice -> fieldsOn(slice.host()).stream()
                        .filter(field -> field.name().equals(slice.field())))
                .distinct()
                .toList();
    }

    public int processorsOn(String host) {
        List<Field> there = byHost.get(host);
        return there == null
                ? 0
                : there.getLast().firstProcessor() + there.getLast().processors();
    }

    /** Counts a field that is taken whole as all of its processors, once. */
    public long processorsHeld(List<Slice> slices) {
        long held = 0;
        Set<String> whole = null;
        for (Slice slice : slices) {
            if (!slice.whole()) {
                held += slice.processors().size();
                continue;
            }
            whole = whole == null ? new HashSet<>() : whole;
            if (whole.add(slice.field())) {
                held += fieldsOn(slice.host()).stream()
                        .filter(field -> field.name().equals(slice.field()))
                        .mapToInt(Field::processors)
                        .sum();
            }
        }
        return held;
    }

    /** How many GPUs a request counts as before it has a place: a share as its part of the smallest card that holds it. */
    public double gpusOf(Resources request) {
        if (!request.hasGpuShare()) {
            return (double) request.gpus();
        }
        double sum = 0;
        for (Chunk chunk : request.chunks()) {
            long share = chunk.gpuNeeds().shareBytes();
            sum += chunk.count()
                    * (share == 0
                            ? chunk.gpus()
                            : (double) share / requireNonNullElse(cardSizes.ceiling(share), share));
        }
        return sum;
    }

    /** The largest of an attempt's shares of the site's resources. */
    public double dominantShare(Resources request, List<Slice> slices) {
        Amounts held = request.holding(slices).total();
        return dominantShare(
                held.with(Amounts.PROCESSORS, processorsHeld(slices)), held.gpus() == 0 ? 0 : Slice.gpusIn(slices));
    }

    public double dominantShare(Resources request) {
        return dominantShare(request.total(), gpusOf(request));
    }

    /** @param gpus in slots, and in place of those in {@code held} */
    public double dominantShare(Amounts held, double gpus) {
        double most = Math.max(
                share((double) held.processors(), total.processors()),
                Math.max(share(gpus, total.gpus()), share((double) held.memoryBytes(), total.memoryBytes())));
        if (!held.declared().isEmpty()) {
            for (Map.Entry<String, Long> each : held.declared().entrySet()) {
                most = Math.max(most, share(each.getValue().doubleValue(), total.get(each.getKey())));
            }
        }
        return most;
    }

    /** A new site file may leave less than is held, or none. */
    private static double share(double held, long total) {
        return total <= 0 ? 0 : Math.min(1, held / total);
    }

    private void add(FieldSpec spec, List<FieldSpec> siblings, @Nullable Host host, boolean declared) {
        Hardware hardware = host == null ? null : host.hardware();
        int found = hardware == null ? 0 : hardware.processors();
        int processors = requireNonNullElse(spec.stated().processors(), found);
        int onHost = siblings.stream()
                .mapToInt(sibling -> requireNonNullElse(sibling.stated().processors(), found))
                .sum();
        int firstGpu = fieldsOn(spec.host()).stream()
                .mapToInt(earlier -> earlier.gpus().size())
                .sum();
        List<Hardware.Gpu> gpus = gpus(spec, firstGpu, siblings.size() == 1, hardware);
        var field = new Field(
                spec,
                processors,
                processorsOn(spec.host()),
                fields.isEmpty()
                        ? 0
                        : fields.getLast().firstPhysical() + fields.getLast().processors(),
                memory(spec, processors, onHost, hardware),
                firstGpu,
                gpus,
                host == null ? Map.of() : drained(gpus, firstGpu, host.drainedGpus()),
                declared);
        fields.add(field);
        gpus.stream().filter(gpu -> !gpu.migInstance()).forEach(gpu -> cardSizes.add(gpu.memoryBytes()));
        hasMigInstances |= field.gpus().stream().anyMatch(Hardware.Gpu::migInstance);
        total = total.plus(
                field.memoryBytes() == Field.UNKNOWN_MEMORY
                        ? field.capacity().with(Amounts.MEMORY, 0)
                        : field.capacity());
        byHost.computeIfAbsent(spec.host(), _ -> new ArrayList<>()).add(field);
    }

    private static long memory(FieldSpec spec, int processors, int onHost, @Nullable Hardware hardware) {
        Long each = spec.stated().memoryBytes();
        if (each != null) {
            return each > Field.UNKNOWN_MEMORY / Math.max(1, processors) ? Field.UNKNOWN_MEMORY : each * processors;
        }
        if (hardware == null) {
            return Field.UNKNOWN_MEMORY;
        }
        return processors == onHost ? hardware.memoryBytes() : (hardware.memoryBytes() / onHost * processors) & -1024L;
    }

    private static List<Hardware.Gpu> gpus(FieldSpec spec, int first, boolean onlyField, @Nullable Hardware hardware) {
        Hardware found = hardware == null ? Hardware.withoutLayout(0, 0, List.of()) : hardware;
        int count = requireNonNullElse(
                spec.stated().gpus(), onlyField ? found.gpus().size() : 0);
        // The site file's reader has this limit too, but an entry need not have come through it.
        if (count > Math.max(found.gpus().size(), Limits.GPUS_PER_HOST)) {
            throw new IllegalArgumentException("field %s has %d GPUs".formatted(spec.name(), count));
        }
        return IntStream.range(first, first + count)
                .mapToObj(found::gpu)
                .map(gpu -> spec.stated().gpuModel() == null
                        ? gpu
                        : gpu.onCard(spec.stated().gpuModel()))
                .map(gpu -> spec.stated().gpuMemoryBytes() == null || gpu.migInstance()
                        ? gpu
                        : gpu.withMemory(spec.stated().gpuMemoryBytes()))
                .toList();
    }

    private static Map<Integer, String> drained(List<Hardware.Gpu> gpus, int first, List<DrainedGpu> drains) {
        var by = new HashMap<Integer, String>();
        for (DrainedGpu drain : drains) {
            IntStream.range(0, gpus.size())
                    .filter(i -> drain.is(first + i, gpus.get(i)))
                    .forEach(i -> by.put(first + i, drain.by()));
        }
        return Map.copyOf(by);
    }
}
