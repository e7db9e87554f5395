package symq.app.daemon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import symq.app.resident.Session;
import symq.spool.Spool;
import symq.spool.SpoolException;
import symq.spool.Startups.Role;
import symq.spool.disk.Failures;

/** One host's local files for one spool: locks, logs and attempts. */
public record HostDirectory(Path path) {
    /** Named by the spool's id, so that a new spool at an old path inherits nothing. */
    public static HostDirectory of(Session session, Spool spool, String host) {
        try {
            return new HostDirectory(session.localDirectory().resolve(host + "." + spool.id()));
        } catch (IOException unusable) {
            throw new SpoolException(String.valueOf(unusable.getMessage()), unusable);
        }
    }

    public Path attempts() {
        return path.resolve("attempts");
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
