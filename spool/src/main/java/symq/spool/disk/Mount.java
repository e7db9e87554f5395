package symq.spool.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of {@code /proc/self/mounts} or {@code /etc/fstab}. */
public record Mount(String source, Path point, String type, List<String> options) {
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-3][0-7]{2})");

    /** The one that holds the path, or would once it is made. Empty if the kernel does not say. */
    public static Optional<Mount> holding(Path path) {
        return deepest(table("/proc/self/mounts"), RealPaths.of(path));
    }

    /** The filesystem that {@code /etc/fstab} puts the path on, if that is not mounted. */
    public static Optional<Mount> missingAbove(Path path) {
        List<Mount> listed = table("/etc/fstab");
        List<Mount> mounted = table("/proc/self/mounts");
        return mounted.isEmpty() ? Optional.empty() : missing(listed, mounted, RealPaths.of(path));
    }

    static Optional<Mount> missing(List<Mount> listed, List<Mount> mounted, Path path) {
        // In a chroot the root itself is in no table.
        Path reached = deepest(mounted, path).map(Mount::point).orElse(Path.of("/"));
        return deepest(listed, path).filter(wanted -> !reached.startsWith(wanted.point()));
    }

    /** Of two at one place, the later hides the earlier. */
    static Optional<Mount> deepest(List<Mount> table, Path path) {
        return table.stream()
                .filter(mount -> path.startsWith(mount.point()))
                .reduce((deepest, next) -> next.point().startsWith(deepest.point()) ? next : deepest);
    }

    static List<Mount> parse(String table) {
        var mounts = new ArrayList<Mount>();
        for (String line : table.lines().toList()) {
            String[] fields = line.strip().split("\\s+", -1);
            try {
                if (fields.length > 3 && !fields[0].startsWith("#") && fields[1].startsWith("/")) {
                    mounts.add(new Mount(
                            unescaped(fields[0]),
                            Path.of(unescaped(fields[1])),
                            fields[2],
                            List.of(fields[3].split(",", -1))));
                }
            } catch (InvalidPathException unspeakable) {
                // No spool is below a name that Java cannot spell.
            }
        }
        return mounts;
    }

    private static String unescaped(String field) {
        return ESCAPE.matcher(field)
                .replaceAll(octal -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8))));
    }

    private static List<Mount> table(String file) {
        try {
            return parse(new String(Files.readAllBytes(Path.of(file)), UTF_8));
        } catch (IOException absent) {
            return List.of();
        }
    }
}
