package symq.app.daemon;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import symq.app.resident.Session;
import symq.spool.Spool;
import symq.spool.disk.Failures;
import symq.spool.hosts.Startups.Role;
import symq.spool.store.SpoolException;

/** One host's local files for one spool: locks, logs and attempts. */
public record HostDirectory(Path path) {
    private static final String SHARED = "symq-shared";

    /** Named by the spool's id, so that a new spool at an old path inherits nothing. */
    public static HostDirectory of(Session session, Spool spool, String host) {
        try {
            return new HostDirectory(session.localDirectory().resolve(host + "." + spool.id()));
        } catch (IOException unusable) {
            throw new SpoolException(String.valueOf(unusable.getMessage()), unusable);
        }
    }

    /** On a shared spool, beside root's private directory, since every job's owner must reach their own files in it. */
    public Path attempts(boolean shared) {
        Path base = requireNonNull(requireNonNull(path.getParent()).getParent());
        return shared ? base.resolve(SHARED).resolve(path.getFileName()) : path.resolve("attempts");
    }

    /** Makes sure that the place for all users' attempts is root's, and not something that a user put there first. */
    void prepareShared() {
        Path place = requireNonNull(attempts(true).getParent());
        try {
            var _ = place.toFile().mkdir();
            if (!Files.isDirectory(place, LinkOption.NOFOLLOW_LINKS)
                    || !Files.getAttribute(place, "unix:uid").equals(0)) {
                throw new SpoolException(place + " is not a directory of root's; remove it, or set SYMQ_LOCAL_DIR");
            }
            Files.setPosixFilePermissions(place, PosixFilePermissions.fromString("rwxr-xr-x"));
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    public Path log(Collection<Role> roles) {
        return path.resolve((roles.size() == 1 ? DaemonOptions.words(roles) : "daemon") + ".log");
    }

    Path lock(Role role) {
        return path.resolve(role.word() + ".lock");
    }

    /** Held while a command starts or stops a daemon, so that several at once start one. */
    Path turn() {
        return path.resolve("turn.lock");
    }

    /** Stands in for the spool's record of a stop, when the spool could not be written. */
    Path stopMarker() {
        return path.resolve("stopped");
    }

    /** Tells a daemon that is sent SIGTERM to end its jobs too. */
    Path killMarker(long pid) {
        return path.resolve("kill-jobs." + pid);
    }

    void create() {
        try {
            Files.createDirectories(path);
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    SpoolException unusable(IOException failure) {
        return new SpoolException(
                "cannot use the local directory %s: %s; SYMQ_LOCAL_DIR can name another place"
                        .formatted(path, Failures.reason(failure)),
                failure);
    }
}
