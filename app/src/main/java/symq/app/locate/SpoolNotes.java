package symq.app.locate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.app.session.Session;
import symq.spool.disk.Mount;
import symq.spool.disk.RealPaths;

/**
 * This machine's memory that a spool has been at a path, so that its absence is not taken for a first use. One note is
 * in the local directory, and one in the home, which outlasts a reboot.
 *
 * @param local the user's local directory, unless it cannot be used
 * @param machine its real name: a home may be shared between machines, and mounts are not
 */
public record SpoolNotes(@Nullable Path local, @Nullable Path home, String machine, int uid) {
    static final SpoolNotes NONE = new SpoolNotes(null, null, "", -1);

    static SpoolNotes of(Session session) {
        return new SpoolNotes(
                localDirectoryOf(session),
                homeOf(session),
                session.machine(),
                session.user().uid());
    }

    /** What says that a spool should be there, and what may have become of it. */
    Optional<String> reasonToExpect(Path root) {
        Optional<Mount> unmounted = Mount.missingAbove(root);
        if (unmounted.isPresent()) {
            return Optional.of("/etc/fstab puts it on %s, which is not mounted"
                    .formatted(unmounted.get().point()));
        }
        if (namesOf(root)
                .flatMap(name -> Stream.of(localNote(name), homeNote(name)))
                .flatMap(Optional::stream)
                .anyMatch(Files::exists)) {
            return Optional.of("this machine has used one there, so it is unmounted, moved or deleted");
        }
        if (home != null && root.startsWith(home) && Files.notExists(home)) {
            return Optional.of("the home directory %s is missing too".formatted(home));
        }
        return Optional.empty();
    }

    /** Costs one look at the local disk once it is done. A note that cannot be written stops no command. */
    void remember(Path root) {
        if (localNote(root).filter(Files::exists).isPresent()) {
            return;
        }
        namesOf(root).forEach(name -> {
            homeNote(name).filter(_ -> belongsInHome(name)).ifPresent(note -> write(note, name));
            localNote(name).ifPresent(note -> write(note, name));
        });
    }

    /** With its links resolved as far as they lead anywhere, and as typed. */
    private static Stream<Path> namesOf(Path root) {
        return Stream.of(RealPaths.of(root), root).distinct();
    }

    /** Not in another's home, as under sudo, nor in one that comes and goes with the spool. */
    private boolean belongsInHome(Path root) {
        Path directory = requireNonNull(home);
        try {
            return Files.getAttribute(directory, "unix:uid").equals(uid)
                    && !(root.startsWith(directory) && Mount.holding(root).equals(Mount.holding(directory)));
        } catch (IOException noHome) {
            return false;
        }
    }

    private Optional<Path> localNote(Path root) {
        return Optional.ofNullable(local).map(directory -> directory.resolve("used-" + nameFor(root)));
    }

    private Optional<Path> homeNote(Path root) {
        return Optional.ofNullable(home).map(directory -> directory.resolve(".local/state/symq-used/" + nameFor(root)));
    }

    private String nameFor(Path root) {
        return UUID.nameUUIDFromBytes(text(root)).toString();
    }

    private byte[] text(Path root) {
        return (machine + " " + root.normalize() + "\n").getBytes(UTF_8);
    }

    private void write(Path note, Path root) {
        try {
            Files.createDirectories(
                    requireNonNull(note.getParent()),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            Files.write(note, text(root));
        } catch (IOException unwritable) {
            // The other note may do.
        }
    }

    private static @Nullable Path localDirectoryOf(Session session) {
        try {
            return session.localDirectory();
        } catch (IOException unusable) {
            return null;
        }
    }

    private static @Nullable Path homeOf(Session session) {
        String home = session.variable("HOME").orElseGet(session::home);
        try {
            return home.startsWith("/") ? Path.of(home) : null;
        } catch (InvalidPathException notUtf8) {
            return null;
        }
    }
}
