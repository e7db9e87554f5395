package symq.handler.plan;

import java.util.Collection;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import symq.handler.hardware.GpuSight;
import symq.handler.hardware.JobCgroups;
import symq.handler.launch.Launch;
import symq.handler.shepherd.Spec;
import symq.model.payload.Payload;
import symq.model.resource.Slice;

/** The memory, processes and devices that an attempt is held to on this host. */
record HostShare(Launch launch) {
    /** Below this, a login shell could be killed before the script has begun. */
    private static final long LEAST_MEMORY = 32 << 20;
    /** For the client that starts a run file's processes, which the user did not ask for. */
    private static final long STARTER_MEMORY = 128 << 20;

    void addTo(Spec spec) {
        memoryBytes().ifPresent(bytes -> spec.add("memory", bytes));
        Integer processes = launch.orders().settings().safeguards().maxProcesses();
        if (processes != null) {
            spec.add("processes", processes);
        }
        JobCgroups cgroups = launch.installation().cgroups().get();
        spec.addAll("closed_gpu", launch.sight().closedMinors());
        if (!launch.claim().gpus().isEmpty()) {
            // With the others open after all, its numbers would name other jobs' cards.
            spec.add("gpus", launch.sight().scope() == GpuSight.Scope.OWN ? "renumbered" : "any");
        }
        cgroups.homes()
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
}
