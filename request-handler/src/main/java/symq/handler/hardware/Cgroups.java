package symq.handler.hardware;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** The tightest limits on this process's cgroups, v1 and v2, from its own up to the top that it can see. */
final class Cgroups {
    private static final long UNLIMITED = Long.MAX_VALUE;

    /** This process's group in a hierarchy that is mounted for writing. Version 2 names no controllers here. */
    record Membership(Path directory, boolean unified, List<String> controllers) {}

    private final List<Path> groups = new ArrayList<>();
    private final List<Membership> writable = new ArrayList<>();

    Cgroups(Path root) {
        List<String> memberships = lines(root.resolve("proc/self/cgroup"));
        for (String mount : lines(root.resolve("proc/self/mountinfo"))) {
            // ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS
            List<String> words = List.of(mount.split(" ", -1));
            int dash = words.indexOf("-");
            if (dash < 5 || dash + 3 >= words.size() || !words.get(dash + 1).startsWith("cgroup")) {
                continue;
            }
            List<String> controllers = words.get(dash + 1).equals("cgroup2")
                    ? List.of("")
                    : List.of(words.get(dash + 3).split(",", -1));
            for (String membership : memberships) {
                String[] parts = membership.split(":", 3);
                if (parts.length == 3 && controllers.containsAll(List.of(parts[1].split(",", -1)))) {
                    Path mountPoint = root.resolve(words.get(4).substring(1));
                    Path mountedGroup = Path.of(words.get(3));
                    boolean visible = Path.of(parts[2]).startsWith(mountedGroup);
                    Path own = visible
                            ? mountPoint
                                    .resolve(mountedGroup.relativize(Path.of(parts[2])))
                                    .normalize()
                            : mountPoint;
                    addAncestry(mountPoint, own);
                    if (visible && own.startsWith(mountPoint) && words.get(5).startsWith("rw")) {
                        writable.add(new Membership(own, parts[1].isEmpty(), controllers));
                    }
                }
            }
        }
    }

    List<Membership> writable() {
        return writable;
    }

    private void addAncestry(Path mountPoint, Path own) {
        for (Path group = own; group != null && group.startsWith(mountPoint); group = group.getParent()) {
            groups.add(group);
        }
    }

    /** A part of a CPU counts as one. */
    long cpuLimit() {
        return tightest(group -> Math.min(
                cpus(number(group, "cpu.max", 0), number(group, "cpu.max", 1)),
                cpus(number(group, "cpu.cfs_quota_us", 0), number(group, "cpu.cfs_period_us", 0))));
    }

    long memoryLimit() {
        return tightest(group -> Math.min(number(group, "memory.max", 0), number(group, "memory.limit_in_bytes", 0)));
    }

    private long tightest(ToLongFunction<Path> limit) {
        return groups.stream().mapToLong(limit).min().orElse(UNLIMITED);
    }

    private static long cpus(long quota, long period) {
        return quota == UNLIMITED || period == UNLIMITED ? UNLIMITED : Math.ceilDiv(quota, period);
    }

    /** No limit is spelt "max", -1, a huge number, or by having no file. */
    private static long number(Path group, String file, int column) {
        String[] words = String.join(" ", lines(group.resolve(file))).split(" ", -1);
        return column < words.length && words[column].matches("[1-9]\\d{0,17}")
                ? Long.parseLong(words[column])
                : UNLIMITED;
    }

    /** None if the file cannot be read. */
    static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file, ISO_8859_1);
        } catch (IOException absent) {
            return List.of();
        }
    }
}
