package symq.handler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.site.Hardware;

/** Finds what this host can offer: what this process may really use, which can be less than the machine has. */
public final class Discovery {
    private static final long MEBIBYTE = 1 << 20;
    private static final Duration GPU_TIMEOUT = Duration.ofSeconds(20);

    private Discovery() {}

    public static Hardware hardware() {
        return hardware(Path.of("/"), gpus("nvidia-smi", GPU_TIMEOUT));
    }

    /** The kernel's numbers of the CPUs that this process may run on, in rising order. */
    public static List<Integer> allowedCpus() {
        return allowedCpus(Path.of("/"));
    }

    /** {@code root} holds {@code proc/} and the cgroup mounts. */
    static Hardware hardware(Path root, List<Hardware.Gpu> gpus) {
        var cgroups = new Cgroups(root);
        long cpus = Math.min(allowedCpus(root).size(), cgroups.cpuLimit());
        long installed =
                Long.parseLong(field(root.resolve("proc/meminfo"), "MemTotal:").split(" ", -1)[0]) * 1024;
        long memory = Math.min(installed, cgroups.memoryLimit());
        return new Hardware(Math.clamp(cpus, 1, Limits.PROCESSORS_PER_HOST), memory / MEBIBYTE * MEBIBYTE, gpus);
    }

    private static List<Integer> allowedCpus(Path root) {
        List<Integer> allowed = cpuList(field(root.resolve("proc/self/status"), "Cpus_allowed_list:"));
        // The mask may name CPUs that could be plugged in, and are not.
        return Cgroups.lines(root.resolve("sys/devices/system/cpu/online")).stream()
                .findFirst()
                .map(online -> Set.copyOf(cpuList(online)))
                .map(online -> allowed.stream().filter(online::contains).toList())
                .filter(usable -> !usable.isEmpty())
                .orElse(allowed);
    }

    private static List<Integer> cpuList(String ranges) {
        return Stream.of(ranges.strip().split(",", -1))
                .map(range -> range.split("-", -1))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }

    private static String field(Path file, String label) {
        return Cgroups.lines(file).stream()
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).strip())
                .findFirst()
                .orElseThrow(() -> new WorkplaceException(
                        "cannot read '%s' from %s; symq needs Linux with /proc mounted".formatted(label, file)));
    }

    /** None if the program is absent, fails or hangs, as it does with a broken driver. */
    static List<Hardware.Gpu> gpus(String program, Duration timeout) {
        try {
            Process query = new ProcessBuilder(program, "--query-gpu=uuid,name", "--format=csv,noheader")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (!query.waitFor(timeout) || query.exitValue() != 0) {
                query.destroyForcibly();
                return List.of();
            }
            return parseGpus(new String(query.getInputStream().readAllBytes(), UTF_8));
        } catch (IOException notInstalled) {
            return List.of();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return List.of();
        }
    }

    /** A device in trouble prints a remark in brackets for a value, and still takes up its number. */
    static List<Hardware.Gpu> parseGpus(String csv) {
        return csv.lines()
                .map(line -> line.split(",", 2))
                .filter(columns -> columns.length == 2)
                .map(columns -> new Hardware.Gpu(known(columns[0].strip()), known(columns[1].strip())))
                .limit(Limits.GPUS_PER_HOST)
                .toList();
    }

    private static @Nullable String known(String value) {
        return value.isEmpty() || value.startsWith("[") ? null : value;
    }
}
