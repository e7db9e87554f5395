package symq.spool.disk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * Deletes a directory whose owner may be changing it meanwhile.
 *
 * <p>Each name is resolved in a directory that is held open, so a link that takes a directory's place leads nowhere.
 * Deeper directories are moved up rather than entered, so any depth takes two descriptors.
 */
final class Trees {
    /** For one call, which must end even if the owner keeps adding names. */
    private static final int MOST_NAMES = 100_000;

    private interface Visit {
        void make(Path held) throws IOException;
    }

    private int namesLeft = MOST_NAMES;

    private Trees() {}

    static void delete(Path path) throws IOException {
        if (!deleteUnlessFull(path)) {
            hold(path, new Trees()::empty);
            Files.deleteIfExists(path);
        }
    }

    private void empty(Path top) throws IOException {
        for (List<Path> entries = list(top); !entries.isEmpty(); entries = list(top)) {
            for (Path entry : entries) {
                if (!deleteUnlessFull(entry)) {
                    // Its own name need not be text, and so could not be opened.
                    Path directory = moveInto(top, entry);
                    hold(directory, held -> hoist(held, top));
                    var _ = deleteUnlessFull(directory);
                }
            }
        }
    }

    private void hoist(Path directory, Path top) throws IOException {
        for (Path entry : list(directory)) {
            if (!deleteUnlessFull(entry)) {
                var _ = moveInto(top, entry);
            }
        }
    }

    private List<Path> list(Path directory) throws IOException {
        try (Stream<Path> listing = Files.list(directory)) {
            List<Path> entries = listing.limit(namesLeft).toList();
            namesLeft -= entries.size();
            return entries;
        } catch (UncheckedIOException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    private static Path moveInto(Path directory, Path entry) throws IOException {
        String name = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        return Files.move(entry, directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    private static boolean deleteUnlessFull(Path path) throws IOException {
        try {
            Files.deleteIfExists(path);
            return true;
        } catch (DirectoryNotEmptyException full) {
            return false;
        }
    }

    private static void hold(Path directory, Visit visit) throws IOException {
        int descriptor = Libc.open(directory, Libc.O_PATH | Libc.O_NOFOLLOW);
        if (descriptor < 0) {
            throw new NoSuchFileException(directory.toString());
        }
        try {
            Path held = Path.of("/proc/self/fd/" + descriptor);
            if (Files.isDirectory(held)) {
                visit.make(held);
            }
        } finally {
            Libc.close(descriptor);
        }
    }
}
