package symq.spool.disk;

import java.io.IOException;
import java.nio.file.Path;

/** Where a file is, or would be once it is made. */
public final class RealPaths {
    private RealPaths() {}

    /** With links resolved, as far as the path exists. */
    public static Path of(Path path) {
        Path absolute = path.toAbsolutePath();
        for (Path existing = absolute; existing != null; existing = existing.getParent()) {
            try {
                return existing.toRealPath()
                        .resolve(existing.relativize(absolute))
                        .normalize();
            } catch (IOException absent) {
                // The one above may exist.
            }
        }
        return absolute;
    }
}
