package symq.spool;

import java.nio.file.Path;
import java.util.List;

/** The spool's directories and their modes. A personal spool differs from a shared one only in the mode of its root. */
record Layout(Path root) {
    static final int PUBLIC_FILE = 0644;
    static final int PRIVATE_FILE = 0600;
    static final int PUBLIC_DIRECTORY = 0755;
    static final int PRIVATE_DIRECTORY = 0700;
    /** Anyone may drop a file, which gets the directory's group. Only the spool's owner may list or take them. */
    static final int DROP_DIRECTORY = 03733;

    static final int DROPPED_FILE = 0640;

    record Directory(Path path, int mode) {}

    /** All but {@link #head}, which comes into being with its token. */
    List<Directory> directories() {
        return List.of(
                new Directory(entries(), PUBLIC_DIRECTORY),
                new Directory(checkpoints(), PUBLIC_DIRECTORY),
                new Directory(history(), PUBLIC_DIRECTORY),
                new Directory(orders(), PUBLIC_DIRECTORY),
                new Directory(reports(), PUBLIC_DIRECTORY),
                new Directory(managers(), PUBLIC_DIRECTORY),
                new Directory(startups(), PUBLIC_DIRECTORY),
                new Directory(payloads(), PRIVATE_DIRECTORY),
                new Directory(tasks(), PUBLIC_DIRECTORY),
                new Directory(streams(), DROP_DIRECTORY),
                new Directory(inbox(), DROP_DIRECTORY));
    }

    Path format() {
        return root.resolve("format");
    }

    Path head() {
        return root.resolve("head");
    }

    Path entries() {
        return root.resolve("entries");
    }

    Path checkpoints() {
        return root.resolve("checkpoints");
    }

    Path history() {
        return root.resolve("history");
    }

    Path orders() {
        return root.resolve("orders");
    }

    Path reports() {
        return root.resolve("reports");
    }

    Path managers() {
        return root.resolve("managers");
    }

    Path startups() {
        return root.resolve("startups");
    }

    Path payloads() {
        return root.resolve("payloads");
    }

    Path tasks() {
        return root.resolve("tasks");
    }

    Path streams() {
        return root.resolve("streams");
    }

    Path inbox() {
        return root.resolve("inbox");
    }

    /** What repairs and restores have replaced. */
    Path aside() {
        return root.resolve("aside");
    }
}
