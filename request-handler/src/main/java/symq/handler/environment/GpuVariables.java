package symq.handler.environment;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.handler.launch.Launch;
import symq.model.resource.Slice;
import symq.model.site.Hardware;

/** The variables that tell a process which of the job's GPUs on this host it has. Pure. */
public record GpuVariables(Launch launch, List<Slice.GpuSlot> slots) {
    private static final String SHARE = "SYMQ_GPU_SHARE";

    /** JAX and TensorFlow would take most of the card at their start. With these they take what they need. */
    private static final Map<String, String> FRUGAL =
            Map.of("XLA_PYTHON_CLIENT_PREALLOCATE", "false", "TF_FORCE_GPU_ALLOW_GROWTH", "true");

    /** Those that no user or profile may change. */
    public Map<String, String> fixed() {
        var variables = new TreeMap<String, String>();
        String uuids = String.join(",", names());
        variables.put("SYMQ_GPUS", uuids);
        variables.put("CUDA_VISIBLE_DEVICES", numbers().orElse(uuids));
        if (!slots.isEmpty()) {
            // CUDA's own order puts the fastest first.
            variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        }
        share().ifPresent(bytes -> variables.put(SHARE, bytes.toString()));
        return variables;
    }

    void putIn(Map<String, String> variables) {
        variables.remove(SHARE);
        variables.putAll(fixed());
    }

    Map<String, String> defaults() {
        return share().isPresent() ? FRUGAL : Map.of();
    }

    /** As {@code nvidia-smi} numbers the cards outside any job. MIG instances have no such numbers, and keep the host's. */
    String hostNumbers() {
        return devices()
                .map(device -> known(device)
                        .filter(gpu -> !gpu.migInstance())
                        .map(Hardware.Gpu::wiring)
                        .map(Hardware.Wiring::number)
                        .orElse(device)
                        .toString())
                .collect(Collectors.joining(","));
    }

    /** The least that it has of any of its cards. */
    private Optional<Long> share() {
        return slots.stream()
                .filter(Slice.GpuSlot::isShare)
                .distinct()
                .collect(
                        Collectors.groupingBy(Slice.GpuSlot::device, Collectors.summingLong(Slice.GpuSlot::shareBytes)))
                .values()
                .stream()
                .min(Comparator.naturalOrder());
    }

    /** Empty unless each is certain, since CUDA does not take a mixture of numbers and UUIDs. */
    private Optional<String> numbers() {
        List<String> held = new GpuVariables(launch, launch.claim().gpus()).names();
        List<OptionalInt> numbers = names().stream()
                .map(uuid -> launch.sight().numberOf(uuid, held))
                .toList();
        return numbers.stream().allMatch(OptionalInt::isPresent)
                ? Optional.of(numbers.stream()
                        .map(number -> Integer.toString(number.orElseThrow()))
                        .collect(Collectors.joining(",")))
                : Optional.empty();
    }

    /** UUIDs, or numbers for cards that are only declared. */
    private List<String> names() {
        List<String> uuids = devices()
                .flatMap(device -> known(device).map(Hardware.Gpu::uuid).stream())
                .toList();
        return uuids.size() == devices().count()
                ? uuids
                : devices().map(String::valueOf).toList();
    }

    private Stream<Integer> devices() {
        return slots.stream().map(Slice.GpuSlot::device).distinct();
    }

    private Optional<Hardware.Gpu> known(int device) {
        List<Hardware.Gpu> gpus = launch.orders().gpus();
        return device < gpus.size() ? Optional.of(gpus.get(device)) : Optional.empty();
    }
}
