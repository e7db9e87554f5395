package symq.handler.staging;

import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The names of files that are still being written. One of them is removed if the process is told to end. */
final class PartialFiles {
    private static volatile @Nullable Path latest;

    private PartialFiles() {}

    static String newName() {
        return ".symq-part-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    }

    static void note(Path local) {
        latest = local;
    }

    static void removeLatest() {
        Path file = latest;
        if (file != null) {
            var _ = file.toFile().delete();
        }
    }
}
