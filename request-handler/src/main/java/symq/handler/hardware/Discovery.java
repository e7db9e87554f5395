package symq.handler.hardware;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import symq.handler.WorkplaceException;
import symq.model.Limits;
import symq.model.site.Hardware;

/** Finds what this host can offer: what this process may really use, which can be less than the machine has. */
public final class Discovery {
    private static final long MEBIBYTE = 1 << 20;

    private Discovery() {}

    /** Quick, since the GPUs have been listed already. */
    public static Survey survey(GpuListing gpus) {
        return survey(Path.of("/"), gpus);
    }

    /**
     * May take a minute, where a GPU's driver hangs.
     *
     * @param environment the caller's, whose choice of GPUs counts
     * @param warn told of GPUs that are missing or have failed
     */
    public static Survey survey(Map<String, String> environment, Consumer<String> warn) {
        GpuListing gpus = NvidiaSmi.installed(GpuChoice.in(environment)).list();
        gpus.warnings().forEach(warn);
        return survey(gpus);
    }

    public static Survey survey(Consumer<String> warn) {
        return survey(Map.of(), warn);
    }

    /** The kernel's numbers of the CPUs that this process may run on, in rising order. */
    public static List<Integer> allowedCpus() {
        return allowedCpus(Path.of("/"));
    }

    /** {@code root} holds {@code proc/} and the cgroup mounts. */
    static Survey survey(Path root, GpuListing gpus) {
        List<Integer> allowed = allowedCpus(root);
        var cgroups = new Cgroups(root);
        long cpus = Math.min(allowed.size(), cgroups.cpuLimit());
        long installed =
                Long.parseLong(field(root.resolve("proc/meminfo"), "MemTotal:").split(" ", -1)[0]) * 1024;
        long memory = Math.min(installed, cgroups.memoryLimit());
        return new Survey(
                new Hardware(
                        Math.clamp(cpus, 1, Limits.PROCESSORS_PER_HOST),
                        memory / MEBIBYTE * MEBIBYTE,
                        gpus.gpus(),
                        CpuPlaces.of(root, allowed),
                        gpus.whyNoMore()),
                allowed,
                gpus.partial());
    }

    private static List<Integer> allowedCpus(Path root) {
        List<Integer> allowed = CpuPlaces.parseList(field(root.resolve("proc/self/status"), "Cpus_allowed_list:"));
        // The mask may name CPUs that could be plugged in, and are not.
        return Cgroups.lines(root.resolve("sys/devices/system/cpu/online")).stream()
                .findFirst()
                .map(online -> Set.copyOf(CpuPlaces.parseList(online)))
                .map(online -> allowed.stream().filter(online::contains).toList())
                .filter(usable -> !usable.isEmpty())
                .orElse(allowed);
    }

    private static String field(Path file, String label) {
        return Cgroups.lines(file).stream()
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).strip())
                .findFirst()
                .orElseThrow(() -> new WorkplaceException(
                        "cannot read '%s' from %s; symq needs Linux with /proc mounted".formatted(label, file)));
    }
}
