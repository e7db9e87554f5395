package symq.accounting;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import symq.spool.disk.Failures;
import symq.spool.store.Ticker;

/** The index's place on disk, and the turns that processes take at making and extending it. */
record IndexFile(Path directory) {
    private static final Duration POLL = Duration.ofMillis(50);
    /** A JVM cannot wait for a file lock that it holds itself. */
    private static final Object THREADS = new Object();

    Path path() {
        return directory.resolve("usage.sqlite");
    }

    <T> T locked(Progress progress, Supplier<T> action) {
        synchronized (THREADS) {
            try {
                Files.createDirectories(
                        directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
                try (FileChannel lock = FileChannel.open(
                        directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                    while (lock.tryLock() == null) {
                        progress.waiting();
                        Ticker.SYSTEM.pause(POLL);
                    }
                    return action.get();
                }
            } catch (IOException failure) {
                throw unusable(failure);
            }
        }
    }

    /** Only under the lock. */
    Database open() {
        if (Files.notExists(path())) {
            // Whoever still reads a deleted index must not share a log with the new one.
            discard();
        }
        return new Database(path());
    }

    /** Only under the lock. */
    void discard() {
        try {
            for (String ending : List.of("", "-wal", "-shm", "-journal")) {
                Files.deleteIfExists(Path.of(path() + ending));
            }
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    private IndexException unusable(IOException failure) {
        return new IndexException(
                "cannot keep the index in %s: %s; SYMQ_LOCAL_DIR can name another place"
                        .formatted(directory, Failures.reason(failure)),
                failure instanceof NoSuchFileException);
    }
}
