package symq.handler.hardware;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.handler.WorkplaceException;
import symq.model.text.OsText;

/**
 * Where this host's jobs can have cgroups of their own. No cgroup that exists is ever changed, so version 2 serves only
 * the controllers that are already handed down.
 *
 * @param homes for each controller that has one, the cgroup below which jobs' are made
 * @param gpuMinors the minor device number of each GPU, by its UUID; none before {@link #withPresentGpus}
 */
public record JobCgroups(Map<Controller, Home> homes, Map<String, Integer> gpuMinors) {
    public static final String VARIABLE = "SYMQ_CGROUP";
    public static final JobCgroups NONE = new JobCgroups(Map.of(), Map.of());

    private static final Pattern GPU = Pattern.compile("(?s)GPU UUID:\\s*(\\S+).*Device Minor:\\s*(\\d{1,3})\\b");

    public enum Controller {
        MEMORY,
        PIDS,
        CPUSET,
        DEVICES;

        public String kernelName() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record Home(Path directory, int version) {}

    /** @throws WorkplaceException if {@link #VARIABLE} is wrong */
    public static JobCgroups here() {
        return find(Path.of("/"), requireNonNullElse(System.getenv(VARIABLE), ""));
    }

    /**
     * @param root holds {@code proc/} and the cgroup mounts
     * @param choice empty, {@code none}, a delegated subtree of version 2 that this process is in, or {@code ../NAME}
     *     for one beside this process's group, which need not exist
     */
    public static JobCgroups find(Path root, String choice) {
        if (choice.strip().equalsIgnoreCase("none")) {
            return NONE;
        }
        List<Cgroups.Membership> memberships = new Cgroups(root).writable();
        Path delegated = choice.isBlank()
                ? null
                : choice.startsWith("../")
                        ? beside(memberships, choice.strip())
                        : delegated(memberships, choice.strip());
        var homes = new EnumMap<Controller, Home>(Controller.class);
        for (Cgroups.Membership own : memberships) {
            Path directory = own.unified() && delegated != null ? delegated : own.directory();
            List<String> offered = own.unified() ? handedDown(directory) : own.controllers();
            for (Controller controller : Controller.values()) {
                if (offered.contains(controller.kernelName())) {
                    homes.merge(
                            controller,
                            new Home(directory, own.unified() ? 2 : 1),
                            (one, other) -> one.version() <= other.version() ? one : other);
                }
            }
        }
        return new JobCgroups(homes, Map.of());
    }

    /** A driver tells a card's UUID only once the card has been used, as by {@code nvidia-smi}. A sick one can hang. */
    public JobCgroups withPresentGpus() {
        return withGpusIn(Path.of("/"));
    }

    /** For a host that has the cgroup, and yet cannot close devices in it. */
    public JobCgroups withoutGpus() {
        return new JobCgroups(homes, Map.of());
    }

    JobCgroups withGpusIn(Path root) {
        return new JobCgroups(homes, homes.containsKey(Controller.DEVICES) ? gpuMinors(root) : Map.of());
    }

    /** One unit file must serve hosts of either version. */
    private static @Nullable Path beside(List<Cgroups.Membership> memberships, String choice) {
        return memberships.stream()
                .filter(Cgroups.Membership::unified)
                .map(own -> own.directory().resolve(choice).normalize())
                .filter(group -> Files.exists(group.resolve("cgroup.subtree_control")))
                .findFirst()
                .orElse(null);
    }

    private static Path delegated(List<Cgroups.Membership> memberships, String choice) {
        Path named = Path.of(choice).normalize();
        if (memberships.stream()
                        .noneMatch(own -> own.unified() && own.directory().startsWith(named))
                || !Files.exists(named.resolve("cgroup.subtree_control"))) {
            throw new WorkplaceException(
                    "%s=%s is not the directory of a version 2 cgroup that this process is in; unset it, or say 'none'"
                            .formatted(VARIABLE, OsText.printable(choice)));
        }
        return named;
    }

    /** Only the topmost group, which has no type, can both hold processes and have children that are limited. Devices need no controller. */
    private static List<String> handedDown(Path group) {
        boolean usable = Cgroups.lines(group.resolve("cgroup.type")).stream().allMatch("domain"::equals);
        String names = String.join(" ", Cgroups.lines(group.resolve("cgroup.subtree_control")));
        return usable ? List.of((names + " devices").split(" ", -1)) : List.of();
    }

    private static Map<String, Integer> gpuMinors(Path root) {
        try (Stream<Path> gpus = Files.list(root.resolve("proc/driver/nvidia/gpus"))) {
            return gpus.map(gpu -> GPU.matcher(String.join("\n", Cgroups.lines(gpu.resolve("information")))))
                    .filter(Matcher::find)
                    .collect(Collectors.toMap(
                            // Cards that do not tell their UUIDs all show the same question marks.
                            gpu -> gpu.group(1).contains("?") ? gpu.group(1) + gpu.group(2) : gpu.group(1),
                            gpu -> Integer.valueOf(gpu.group(2)),
                            (first, _) -> first));
        } catch (IOException noDriver) {
            return Map.of();
        }
    }
}
