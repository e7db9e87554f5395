package symq.handler.local;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import symq.spool.disk.Failures;

/** Whether a directory has room for a job's own files. */
final class FreeSpace {
    /** Above the largest script with its variables, so that a host does not come back only to fail again. */
    private static final long LEAST_BYTES = 16 << 20;

    private FreeSpace() {}

    static Optional<String> lackIn(Path directory) {
        try {
            // A quota, or a lack of inodes, shows only in a write.
            Path probe = Files.createTempFile(directory, ".symq-probe", "");
            try {
                Files.write(probe, new byte[1]);
            } finally {
                Files.delete(probe);
            }
            FileStore disk = Files.getFileStore(directory);
            return disk.getUsableSpace() < Math.min(LEAST_BYTES, disk.getTotalSpace() / 4)
                    ? Optional.of("the disk of %s is full".formatted(directory))
                    : Optional.empty();
        } catch (IOException failure) {
            return Optional.of("cannot write in %s: %s".formatted(directory, Failures.reason(failure)));
        }
    }
}
