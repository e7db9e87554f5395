package symq.app.admin.subcommand;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Objects;
import symq.app.session.Session;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.model.text.OsText;
import symq.spool.disk.Failures;

/** Where a subcommand sends a document. A file is written whole or not at all, by this process and not the caller's. */
public sealed interface OutputFile {
    int MOST_LINKS = 40;

    void write(String text);

    /** Call it first: a slip must not cost the whole run, and the command may start again in a JVM of its own. */
    static OutputFile checked(Session session, String option, String name) {
        String whole = NamedFiles.absolute(session, name);
        if (name.equals("-")) {
            return new Standard(session, Caller.Channel.STDOUT);
        }
        if (OsText.hasEscapes(whole)) {
            throw new Failure(Failure.USAGE, option + " needs a UTF-8 name, not " + name);
        }
        try {
            // One link at a time, since /dev/stdout and its like would lead to this process's own descriptors.
            Path file = Path.of(whole);
            for (int links = 0; links < MOST_LINKS; links++) {
                if (file.toString().matches("/dev/fd/\\d+|/proc/self/fd/\\d+|/dev/stdout|/dev/stderr")) {
                    return descriptor(session, name, String.valueOf(file.getFileName()));
                }
                if (file.toString().matches("/dev/(stdin|tty)|/proc/.*")) {
                    throw new Failure(Failure.USAGE, option + " needs a file, a pipe or - for stdout, not " + name);
                }
                if (!Files.isSymbolicLink(file)) {
                    return at(session, name, file);
                }
                file = file.resolveSibling(Files.readSymbolicLink(file));
            }
        } catch (IOException failure) {
            throw unwritable(name, Failures.reason(failure));
        }
        throw unwritable(name, "too many links");
    }

    default boolean isStdout() {
        return this instanceof Standard standard && standard.channel() == Caller.Channel.STDOUT;
    }

    private static OutputFile descriptor(Session session, String name, String number) throws IOException {
        return switch (number) {
            case "1", "stdout" -> new Standard(session, Caller.Channel.STDOUT);
            case "2", "stderr" -> new Standard(session, Caller.Channel.STDERR);
            default -> {
                // A JVM that runs alone is the client's child.
                session.runAlone();
                long client = ProcessHandle.current().parent().orElseThrow().pid();
                Path open = Path.of("/proc/" + client + "/fd/" + number);
                if (!Files.isWritable(open)
                        || Files.readSymbolicLink(open).toString().matches("socket:.*|/memfd:.*")
                        || !Files.getPosixFilePermissions(open, LinkOption.NOFOLLOW_LINKS)
                                .contains(PosixFilePermission.OWNER_WRITE)) {
                    throw unwritable(name, "it is not a pipe or file that is open for writing");
                }
                yield new Streamed(name, open);
            }
        };
    }

    private static OutputFile at(Session session, String name, Path file) {
        boolean exists = Files.exists(file);
        if (exists && (Files.isDirectory(file) || !Files.isWritable(file))) {
            throw unwritable(name, "it is not a file that you may write");
        }
        if (exists && !Files.isRegularFile(file)) {
            // A pipe that nobody reads must hold up no daemon.
            session.runAlone();
            return new Streamed(name, file);
        }
        Path directory = Objects.requireNonNull(file.getParent());
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw new Failure(
                    Failure.GENERAL,
                    "cannot write %s; check that %s exists and is writable".formatted(name, directory));
        }
        return new Replaced(name, file, session.umask());
    }

    private static Failure unwritable(String name, String reason) {
        return new Failure(Failure.GENERAL, "cannot write " + name + ": " + reason);
    }

    record Standard(Session session, Caller.Channel channel) implements OutputFile {
        @Override
        public void write(String text) {
            session.write(channel, OsText.encode(text));
        }
    }

    /** A pipe, a device or an open descriptor, which must not be renamed over. */
    record Streamed(String name, Path file) implements OutputFile {
        @Override
        public void write(String text) {
            try {
                Files.write(file, OsText.encode(text), StandardOpenOption.APPEND);
            } catch (IOException failure) {
                throw unwritable(name, Failures.reason(failure));
            }
        }
    }

    /** A file that is replaced keeps its mode. */
    record Replaced(String name, Path file, int umask) implements OutputFile {
        @Override
        public void write(String text) {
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
                throw unwritable(name, Failures.reason(failure));
            }
        }
    }
}
