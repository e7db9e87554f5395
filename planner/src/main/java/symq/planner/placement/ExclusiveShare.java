package symq.planner.placement;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.site.Machine;

/** Gives a job that asked for whole fields or hosts all that it keeps from others. */
public final class ExclusiveShare {
    private ExclusiveShare() {}

    /** A run file has a processor for each process, and so no use for more. */
    public static boolean appliesTo(Resources request) {
        return request.sharing() != Resources.Sharing.SHARED && request.ranks() == null;
    }

    /** The job's first slice in each field gets what its chunks have left of that field. */
    public static List<Slice> of(Machine machine, Resources request, List<Slice> placed) {
        if (!appliesTo(request)) {
            return placed;
        }
        Map<String, List<Integer>> byField = new LinkedHashMap<>();
        for (int i = 0; i < placed.size(); i++) {
            byField.computeIfAbsent(placed.get(i).field(), _ -> new ArrayList<>())
                    .add(i);
        }
        Map<String, List<Slice>> byHost = placed.stream().collect(Collectors.groupingBy(Slice::host));
        var slices = new ArrayList<>(placed);
        byHost.forEach((host, here) -> {
            List<Field> fields = machine.fieldsOf(here);
            boolean instances = getsInstances(fields, here);
            for (Field field : fields) {
                List<Integer> own = byField.getOrDefault(field.name(), List.of());
                List<Slice> inField = own.stream().map(placed::get).toList();
                slices.set(own.getFirst(), withRest(field, inField, request.pooled(), instances));
            }
        });
        return List.copyOf(slices);
    }

    /** CUDA cannot use MIG instances together with whole cards, so the job gets more of the kind that it has. */
    private static boolean getsInstances(List<Field> fields, List<Slice> here) {
        Set<Integer> held = devicesOf(here);
        Predicate<Integer> counts = device -> held.isEmpty() || held.contains(device);
        return fields.stream()
                .allMatch(field -> workingGpus(field, false).stream().noneMatch(counts));
    }

    /** @param asked of the pools; a job that did not ask for one has no limit there to raise */
    private static Slice withRest(Field field, List<Slice> own, Amounts asked, boolean instances) {
        Slice first = own.getFirst();
        Set<Integer> processors = new LinkedHashSet<>(first.processors());
        IntStream.range(0, field.processors()).forEach(i -> processors.add(field.firstProcessor() + i));
        Amounts rest = field.pooled().named(asked);
        for (Slice other : own.subList(1, own.size())) {
            other.processors().forEach(processors::remove);
            rest = rest.less(other.pooled());
        }
        Set<Integer> held = devicesOf(own);
        var gpus = new ArrayList<>(first.gpus());
        workingGpus(field, instances).stream()
                .filter(device -> !held.contains(device))
                .forEach(device -> gpus.add(new Slice.GpuSlot(device, 0)));
        return new Slice(
                first.chunk(),
                first.host(),
                first.field(),
                List.copyOf(processors),
                field.memoryBytes() == Field.UNKNOWN_MEMORY ? rest.with(Amounts.MEMORY, first.memoryBytes()) : rest,
                List.copyOf(gpus),
                true);
    }

    private static List<Integer> workingGpus(Field field, boolean instances) {
        return field.devices()
                .filter(device -> field.offersGpu(device) && field.gpu(device).migInstance() == instances)
                .boxed()
                .toList();
    }

    private static Set<Integer> devicesOf(List<Slice> slices) {
        return slices.stream()
                .flatMap(slice -> slice.gpus().stream())
                .map(Slice.GpuSlot::device)
                .collect(Collectors.toSet());
    }
}
