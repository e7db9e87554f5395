package symq.app.resident;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The installation that this JVM was started from, and the build that it held then. */
public final class Build {
    private static final Path HOME = Path.of(System.getProperty("symq.home", "."));
    private static final String ID = readId();

    static {
        // A failed search opens every jar now. One opened later might be of a newer build.
        var _ = ClassLoader.getSystemResource("symq/absent");
    }

    private Build() {}

    /** Holds {@code bin}, {@code lib} and {@code libexec}. */
    public static Path home() {
        return HOME;
    }

    public static Path shepherd() {
        return HOME.resolve("libexec/symq-shepherd");
    }

    /** Whether the installation has been rebuilt or removed since this class was first used. */
    public static boolean hasChanged() {
        return !ID.equals(readId());
    }

    static String id() {
        return ID;
    }

    private static String readId() {
        try {
            return Files.readString(HOME.resolve("lib/build-id"));
        } catch (IOException missing) {
            return "";
        }
    }
}
