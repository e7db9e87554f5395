package symq.handler.hardware;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.model.site.Hardware;

/** Reads from sysfs which CPUs share a core, a last-level cache and a NUMA node. */
final class CpuPlaces {
    private static final int MOST_CACHES = 16;

    private final Path system;
    private final Map<String, Integer> cores = new HashMap<>();
    private final Map<String, Integer> caches = new HashMap<>();
    private final Map<Integer, Integer> nodeOfCpu = new HashMap<>();

    private CpuPlaces(Path root) {
        system = root.resolve("sys/devices/system");
        for (int node : list("node/online")) {
            list("node/node" + node + "/cpulist").forEach(cpu -> nodeOfCpu.put(cpu, node));
        }
    }

    /**
     * Cores and caches are numbered as they first appear, and nodes as the kernel numbers them. What a sandbox hides
     * is taken as a core for each CPU, a cache for each node, and one node.
     */
    static List<Hardware.Cpu> of(Path root, List<Integer> cpus) {
        return cpus.stream().map(new CpuPlaces(root)::place).toList();
    }

    /** Reads the kernel's {@code 0-3,8}, which is empty for a node that has only memory. */
    static List<Integer> parseList(String ranges) {
        return Stream.of(ranges.strip().split(",", -1))
                .filter(range -> range.matches("\\d{1,6}(-\\d{1,6})?"))
                .map(range -> range.split("-", -1))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }

    private Hardware.Cpu place(int cpu) {
        String directory = "cpu/cpu" + cpu;
        int node = nodeOfCpu.getOrDefault(cpu, 0);
        String core = value(directory + "/topology/thread_siblings_list").orElse("cpu " + cpu);
        String cache = lastCacheSharers(directory).orElse("node " + node);
        return new Hardware.Cpu(number(cores, core), number(caches, cache), node);
    }

    /** The kernel lists a CPU's caches from the first level up. */
    private Optional<String> lastCacheSharers(String cpuDirectory) {
        return IntStream.range(0, MOST_CACHES)
                .mapToObj(index -> cpuDirectory + "/cache/index" + index)
                .takeWhile(cache -> Files.isDirectory(system.resolve(cache)))
                .filter(cache -> !value(cache + "/type").equals(Optional.of("Instruction")))
                .reduce((_, higher) -> higher)
                .flatMap(cache -> value(cache + "/shared_cpu_list"));
    }

    private static int number(Map<String, Integer> seen, String sharers) {
        return seen.computeIfAbsent(sharers, _ -> seen.size());
    }

    private List<Integer> list(String file) {
        return value(file).map(CpuPlaces::parseList).orElse(List.of());
    }

    private Optional<String> value(String file) {
        return Cgroups.lines(system.resolve(file)).stream()
                .findFirst()
                .map(String::strip)
                .filter(line -> !line.isEmpty());
    }
}
