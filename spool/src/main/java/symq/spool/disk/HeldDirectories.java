package symq.spool.disk;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Directories that a thread reaches through descriptors, whatever has become of their names. */
final class HeldDirectories {
    private static final ScopedValue<Map<Path, Integer>> DESCRIPTORS = ScopedValue.newInstance();

    private HeldDirectories() {}

    static void during(List<Path> directories, Runnable work) throws IOException {
        var descriptors = new HashMap<Path, Integer>();
        try {
            for (Path directory : directories) {
                int descriptor = Libc.open(directory, Libc.O_PATH);
                if (descriptor < 0) {
                    throw new FileSystemException(directory.toString(), null, directory + " cannot be opened");
                }
                descriptors.put(directory, descriptor);
            }
            ScopedValue.where(DESCRIPTORS, descriptors).run(work);
        } finally {
            descriptors.values().forEach(Libc::close);
        }
    }

    /** The name by which this thread reaches the file. */
    static Path at(Path path) {
        for (Map.Entry<Path, Integer> held : DESCRIPTORS.orElse(Map.of()).entrySet()) {
            if (path.startsWith(held.getKey())) {
                return Path.of("/proc/self/fd/" + held.getValue())
                        .resolve(held.getKey().relativize(path));
            }
        }
        return path;
    }
}
