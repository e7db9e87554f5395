package symq.app.discover;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Amounts;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.text.OsText;
import symq.model.text.Sizes;
import symq.sitefile.SiteText;

/** Writes a host as site-file text, with its layout in comments. */
public final class HostText {
    private HostText() {}

    /** @param cpuNumbers the kernel's number for each of the hardware's CPUs */
    public static String render(String host, Hardware hardware, List<Integer> cpuNumbers, @Nullable Double speed) {
        List<Hardware.Cpu> cpus = hardware.cpus();
        List<String> comments = new ArrayList<>();
        comments.add("%s: %s on %s, %s, %s, %s"
                .formatted(
                        host,
                        count(cpus.size(), "CPU"),
                        count(groups(cpus, Hardware.Cpu::core).size(), "core"),
                        count(groups(cpus, Hardware.Cpu::cache).size(), "last-level cache"),
                        count(groups(cpus, Hardware.Cpu::node).size(), "NUMA node"),
                        hardware.memoryBytes() == 0
                                ? "memory unknown"
                                : Sizes.format(hardware.memoryBytes() & -(1L << 20)) + " of memory"));
        if (hardware.processors() < cpus.size()) {
            comments.add("A CPU quota allows only " + count(hardware.processors(), "processor") + ".");
        }
        if (!cpuNumbers.isEmpty() && cpuNumbers.getLast() != cpuNumbers.size() - 1) {
            comments.add("Processors are numbered from 0; they are the kernel's CPUs " + ranges(cpuNumbers) + ".");
        }
        describeNodes(cpus, comments);
        for (int device = 0; device < hardware.gpus().size(); device++) {
            Hardware.Gpu gpu = hardware.gpus().get(device);
            comments.add("GPU " + device + ": " + requireNonNullElse(gpu.model(), "model unknown")
                    + (gpu.uuid() == null ? "" : " (" + gpu.uuid() + ")")
                    + (gpu.memoryBytes() == 0 ? "" : ", " + Sizes.format(gpu.memoryBytes())));
        }
        return comments.stream()
                        .map(line -> "# " + OsText.printable(line) + "\n")
                        .collect(Collectors.joining())
                + SiteText.render(field(host, hardware, speed));
    }

    private static void describeNodes(List<Hardware.Cpu> cpus, List<String> lines) {
        groups(cpus, Hardware.Cpu::node).forEach((node, inNode) -> {
            lines.add("NUMA node " + node + ": processors " + ranges(inNode));
            groups(cpus, inNode, Hardware.Cpu::cache).forEach((cache, inCache) -> {
                Collection<List<Integer>> cores =
                        groups(cpus, inCache, Hardware.Cpu::core).values();
                lines.add("  cache " + cache + ": processors " + ranges(inCache) + ", "
                        + (cores.size() == inCache.size()
                                ? "a core each"
                                : cores.stream()
                                        .map(core -> "(" + ranges(core) + ")")
                                        .collect(Collectors.joining(" ", "by core ", ""))));
            });
        });
    }

    private static FieldSpec field(String host, Hardware hardware, @Nullable Double speed) {
        long each = (hardware.memoryBytes() / hardware.processors()) & -(1L << 20);
        List<Hardware.Gpu> gpus = hardware.gpus();
        boolean oneModel = !gpus.isEmpty()
                && gpus.stream()
                        .allMatch(gpu ->
                                Objects.equals(gpu.model(), gpus.getFirst().model()));
        return new FieldSpec(
                host,
                host,
                new FieldSpec.Stated(
                        hardware.processors(),
                        each > 0 ? Long.valueOf(each) : null,
                        gpus.isEmpty() ? null : Integer.valueOf(gpus.size()),
                        oneModel ? gpus.getFirst().model() : null,
                        null),
                1,
                false,
                Amounts.NONE,
                List.of(),
                new FieldSpec.Traits(null, null, speed, null),
                List.of());
    }

    private static Map<Integer, List<Integer>> groups(List<Hardware.Cpu> cpus, ToIntFunction<Hardware.Cpu> part) {
        return groups(cpus, IntStream.range(0, cpus.size()).boxed().toList(), part);
    }

    private static Map<Integer, List<Integer>> groups(
            List<Hardware.Cpu> cpus, List<Integer> among, ToIntFunction<Hardware.Cpu> part) {
        return among.stream()
                .collect(Collectors.groupingBy(
                        processor -> part.applyAsInt(cpus.get(processor)), TreeMap::new, Collectors.toList()));
    }

    private static String ranges(List<Integer> rising) {
        List<String> ranges = new ArrayList<>();
        int first = 0;
        for (int next = 1; next <= rising.size(); next++) {
            if (next == rising.size() || rising.get(next) != rising.get(next - 1) + 1) {
                ranges.add(rising.get(first) + (next - first > 1 ? "-" + rising.get(next - 1) : ""));
                first = next;
            }
        }
        return String.join(",", ranges);
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
