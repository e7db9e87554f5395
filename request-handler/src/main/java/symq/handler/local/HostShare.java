package symq.handler.local;

import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.model.job.Payload;
import symq.model.job.Slice;
import symq.model.site.Hardware;
import symq.model.site.Safeguards;

/** The memory, processes and devices that an attempt is held to on this host. Pure. */
record HostShare(Launch launch) {
    /** Below this, a login shell could be killed before the script has begun. */
    private static final long LEAST_MEMORY = 32 << 20;
    /** For the client that starts a run file's processes, which the user did not ask for. */
    private static final long STARTER_MEMORY = 128 << 20;

    void addTo(Spec spec) {
        memoryBytes().ifPresent(bytes -> spec.add("memory", bytes));
        Integer processes = Safeguards.of(launch.orders().settings()).maxProcesses();
        if (processes != null) {
            spec.add("processes", processes);
        }
        spec.addAll("closed_gpu", closedDevices());
        launch.installation()
                .cgroups()
                .homes()
                .forEach((controller, home) ->
                        spec.add("cgroup" + home.version() + "." + controller.kernelName(), home.directory()));
    }

    /** None unless every chunk here has asked for some. */
    private OptionalLong memoryBytes() {
        Collection<Long> chunks = launch.order().slices().stream()
                .filter(slice -> slice.host().equals(launch.installation().host()))
                .collect(Collectors.groupingBy(Slice::chunk, Collectors.summingLong(Slice::memoryBytes)))
                .values();
        if (chunks.contains(0L)) {
            return OptionalLong.empty();
        }
        long asked = chunks.stream().mapToLong(Long::longValue).sum();
        boolean hasStarter = launch.payload().program() instanceof Payload.Processes;
        return OptionalLong.of(Math.max(asked, LEAST_MEMORY) + (hasStarter ? STARTER_MEMORY : 0));
    }

    /** The minor numbers of the host's other GPUs. An instance of a split GPU has no such device, so it stays open. */
    private List<Integer> closedDevices() {
        List<Hardware.Gpu> gpus = launch.orders().gpus();
        List<Integer> held =
                launch.claim().gpus().stream().map(Slice.GpuSlot::device).toList();
        return IntStream.range(0, gpus.size())
                .filter(device -> !held.contains(device))
                .mapToObj(gpus::get)
                .flatMap(gpu -> Stream.ofNullable(gpu.uuid()))
                .flatMap(uuid -> Stream.ofNullable(
                        launch.installation().cgroups().gpuMinors().get(uuid)))
                .toList();
    }
}
