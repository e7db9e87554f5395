package symq.app.admin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import symq.app.resident.Session;
import symq.cli.command.Failure;
import symq.model.text.OsText;
import symq.spool.disk.Failures;

/** A file that a subcommand writes whole or not at all. This process, not the caller's, writes it. */
final class OutputFile {
    private static final Path NOWHERE = Path.of("/dev/null");

    private final String name;
    private final Path file;
    private final int umask;

    private OutputFile(String name, Path file, int umask) {
        this.name = name;
        this.file = file;
        this.umask = umask;
    }

    /** Call it first, so that a slip does not cost the whole run. */
    static OutputFile checked(Session session, String option, String name) {
        String whole = name.startsWith("/") ? name : session.directory().orElse("/nonexistent") + "/" + name;
        if (name.equals("-") || OsText.hasEscapes(whole) || whole.matches("/dev/(std|fd/|tty).*|/proc/.*")) {
            throw notOrdinary(option, name);
        }
        Path file = throughLinks(Path.of(whole));
        Path directory = Objects.requireNonNullElse(file.getParent(), file);
        boolean exists = Files.exists(file);
        if (!file.equals(NOWHERE)) {
            if (Files.isDirectory(file)
                    || !Files.isDirectory(directory)
                    || !Files.isWritable(directory)
                    || (exists && !Files.isWritable(file))) {
                throw new Failure(
                        Failure.GENERAL,
                        "cannot write %s; check that %s exists and is writable".formatted(name, directory)
                                + (exists ? ", and that this is a file that you may write" : ""));
            }
            if (exists && !Files.isRegularFile(file)) {
                throw notOrdinary(option, name);
            }
        }
        return new OutputFile(name, file, session.umask());
    }

    /** A file that is replaced keeps its mode. */
    void write(String text) {
        if (file.equals(NOWHERE)) {
            return;
        }
        try {
            // Not *.prom, which the textfile collector would read half written.
            Path draft = Files.createTempFile(Objects.requireNonNull(file.getParent()), ".symq-", ".tmp");
            try {
                Files.write(draft, OsText.encode(text));
                int mode = Files.exists(file) ? (int) Files.getAttribute(file, "unix:mode") : 0666 & ~umask;
                Files.setAttribute(draft, "unix:mode", mode & 0777);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException failure) {
            throw new Failure(Failure.GENERAL, "cannot write " + name + ": " + Failures.reason(failure));
        }
    }

    private static Path throughLinks(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException missing) {
            return path;
        }
    }

    private static Failure notOrdinary(String option, String name) {
        return new Failure(Failure.USAGE, option + " needs an ordinary file with a UTF-8 name, not " + name);
    }
}
