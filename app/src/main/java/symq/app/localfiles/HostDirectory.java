package symq.app.localfiles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.app.liveness.HostRole;
import symq.app.liveness.Liveness;
import symq.app.locate.Address;
import symq.app.session.Session;
import symq.spool.Spool;
import symq.spool.disk.Failures;
import symq.spool.disk.Libc;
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

    /** This host's, for every spool that its daemons have served at that path. */
    public static List<HostDirectory> allFor(Session session, Address address) {
        try (Stream<Path> paths = Files.list(session.localDirectory())) {
            return paths.filter(path ->
                            path.getFileName().toString().matches(Pattern.quote(address.host()) + "\\.[0-9a-f]{16}"))
                    .map(HostDirectory::new)
                    .filter(directory -> directory.isFor(address.root()))
                    .toList();
        } catch (IOException unusable) {
            return List.of();
        }
    }

    private boolean isFor(Path spool) {
        try {
            return Files.readString(spoolNote()).equals(spool.normalize().toString());
        } catch (IOException noDaemonYet) {
            return false;
        }
    }

    /** So that its jobs can be found once the spool, and with it the id, is gone. */
    public void noteSpool(Path spool) {
        try {
            Files.writeString(spoolNote(), spool.normalize().toString());
        } catch (IOException full) {
            // A daemon must start on a full disk too, to report its jobs' ends.
        }
    }

    private Path spoolNote() {
        return path.resolve("spool");
    }

    /** On a shared spool, beside root's private directory, since every job's owner must reach their own files in it. */
    public Path attempts(boolean shared) {
        Path base = requireNonNull(requireNonNull(path.getParent()).getParent());
        return shared ? base.resolve(SHARED).resolve(path.getFileName()) : path.resolve("attempts");
    }

    /**
     * Makes sure that the place for all users' attempts is the caller's or root's, and not something that a user put
     * there first.
     *
     * @param service the account of a daemon that has given up root, which makes the place anew if it is removed
     */
    public void prepareShared(int service) {
        Path place = requireNonNull(attempts(true).getParent());
        try {
            var _ = place.toFile().mkdir();
            if (!isDirectoryOf(place, service) && !isDirectoryOf(place, 0)) {
                throw new SpoolException(place + " is not a directory of root's; remove it, or set SYMQ_LOCAL_DIR");
            }
            int caller = Libc.effectiveUid();
            if (caller == 0 || isDirectoryOf(place, caller)) {
                Files.setAttribute(place, "unix:uid", caller);
                Files.setPosixFilePermissions(place, PosixFilePermissions.fromString("rwxr-xr-x"));
            }
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    public Path log(Collection<Role> roles) {
        return path.resolve((roles.size() == 1 ? HostRole.words(roles) : "daemon") + ".log");
    }

    public Path lock(Role role) {
        return path.resolve(role.word() + ".lock");
    }

    /** The pid of the daemon that holds each role's lock. */
    public Map<Role, Long> lockHolders() {
        var pids = new TreeMap<Role, Long>();
        try {
            for (Role role : Role.values()) {
                LocalLock.holder(lock(role)).ifPresent(pid -> pids.put(role, pid));
            }
        } catch (IOException failure) {
            throw unusable(failure);
        }
        return pids;
    }

    /** Whether that process is a daemon that was started with this directory. */
    public boolean isUsedBy(long pid) {
        try {
            String arguments = new String(Files.readAllBytes(Path.of("/proc/" + pid, "cmdline")), UTF_8);
            return Liveness.isDaemon(pid) && arguments.contains("\0" + path + "\0");
        } catch (IOException gone) {
            return false;
        }
    }

    /** Held while a command starts or stops a daemon, so that several at once start one. */
    public Path turn() {
        return path.resolve("turn.lock");
    }

    /** Stands in for the spool's record of a stop, when the spool could not be written. */
    public Path stopMarker() {
        return path.resolve("stopped");
    }

    public void markStopped() {
        try {
            Files.write(stopMarker(), new byte[0]);
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    /** Tells a daemon that is sent SIGTERM to end its jobs too. */
    public Path killMarker(long pid) {
        return path.resolve("kill-jobs." + pid);
    }

    public void create() {
        try {
            Files.createDirectories(path);
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    /** With the user's private directory above it, which anyone could have made since it was removed. */
    public void createAgain() throws IOException {
        Path users = requireNonNull(path.getParent());
        if (Files.notExists(users, LinkOption.NOFOLLOW_LINKS)) {
            Files.createDirectory(
                    users, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        if (!isDirectoryOf(users, Libc.effectiveUid())) {
            throw new FileSystemException(users.toString(), null, "Not a directory of this user's");
        }
        Files.createDirectories(path);
    }

    private static boolean isDirectoryOf(Path directory, int uid) throws IOException {
        return Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)
                && Files.getAttribute(directory, "unix:uid", LinkOption.NOFOLLOW_LINKS)
                        .equals(uid);
    }

    public SpoolException unusable(IOException failure) {
        return new SpoolException(
                "cannot use the local directory %s: %s; SYMQ_LOCAL_DIR can name another place"
                        .formatted(path, Failures.reason(failure)),
                failure);
    }
}
