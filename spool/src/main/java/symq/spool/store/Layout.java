package symq.spool.store;

import java.nio.file.Path;
import java.util.List;

/** The spool's directories and their modes. A personal spool differs from a shared one only in the mode of its root. */
public record Layout(Path root) {
    public static final int PUBLIC_FILE = 0644;
    public static final int PRIVATE_FILE = 0600;
    public static final int PUBLIC_DIRECTORY = 0755;
    public static final int PRIVATE_DIRECTORY = 0700;
    /** Anyone may drop a file, which gets the directory's group. Only the spool's owner may list or take them. */
    public static final int DROP_DIRECTORY = 03733;

    public static final int DROPPED_FILE = 0640;

    public record Directory(Path path, int mode) {}

    /** All but {@link #head}, which comes into being with its token. */
    public List<Directory> directories() {
        return List.of(
                new Directory(entries(), PUBLIC_DIRECTORY),
                new Directory(checkpoints(), PUBLIC_DIRECTORY),
                new Directory(history(), PUBLIC_DIRECTORY),
                new Directory(orders(), PUBLIC_DIRECTORY),
                new Directory(reports(), PUBLIC_DIRECTORY),
                new Directory(permits(), PUBLIC_DIRECTORY),
                new Directory(managers(), PUBLIC_DIRECTORY),
                new Directory(startups(), PUBLIC_DIRECTORY),
                new Directory(payloads(), PRIVATE_DIRECTORY),
                new Directory(tasks(), PUBLIC_DIRECTORY),
                new Directory(streams(), DROP_DIRECTORY),
                new Directory(inbox(), DROP_DIRECTORY));
    }

    public Path format() {
        return root.resolve("format");
    }

    public Path head() {
        return root.resolve("head");
    }

    public Path entries() {
        return root.resolve("entries");
    }

    public Path checkpoints() {
        return root.resolve("checkpoints");
    }

    public Path history() {
        return root.resolve("history");
    }

    public Path orders() {
        return root.resolve("orders");
    }

    public Path reports() {
        return root.resolve("reports");
    }

    public Path permits() {
        return root.resolve("permits");
    }

    public Path managers() {
        return root.resolve("managers");
    }

    public Path startups() {
        return root.resolve("startups");
    }

    public Path payloads() {
        return root.resolve("payloads");
    }

    /** Made when the first job fails. */
    public Path keptPayloads() {
        return payloads().resolve("kept");
    }

    public Path tasks() {
        return root.resolve("tasks");
    }

    public Path streams() {
        return root.resolve("streams");
    }

    /** Made with the first step. */
    public Path steps() {
        return root.resolve("steps");
    }

    public Path inbox() {
        return root.resolve("inbox");
    }

    /** What repairs and restores have replaced. */
    public Path aside() {
        return root.resolve("aside");
    }
}
