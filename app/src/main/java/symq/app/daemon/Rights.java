package symq.app.daemon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.app.localfiles.HostDirectory;
import symq.app.localfiles.LogFile;
import symq.app.resident.Build;
import symq.handler.shepherd.ForkServer;
import symq.model.User;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.disk.Account;
import symq.spool.disk.Libc;
import symq.spool.disk.PrivilegeCalls;
import symq.spool.disk.UserDatabase;
import symq.spool.hosts.Startups.Role;
import symq.spool.store.SpoolException;

/**
 * What a daemon works with. Root's daemon on a shared spool prepares these and then becomes the service account for
 * good, before it opens any file of a user's.
 *
 * @param directory the host's, by a path that the daemon can follow
 * @param server null if it runs no jobs
 */
record Rights(HostDirectory directory, @Nullable ForkServer server, Successor successor, boolean gaveUpRoot) {

    /** Those that the JVM has. */
    private static Rights kept(Spool spool, DaemonOptions options) {
        boolean handles = options.roles().contains(Role.HANDLER);
        if (handles && spool.ledger().refresh().shared()) {
            options.directory().prepareShared(spool.ledger().refresh().owner().uid());
        }
        return new Rights(
                options.directory(), handles ? ForkServer.of(Build.shepherd()) : null, new Successor(options), false);
    }

    static Rights least(Spool spool, DaemonOptions options) {
        State state = spool.ledger().refresh();
        if (!state.shared() || Libc.effectiveUid() != 0) {
            return kept(spool, options);
        }
        HostDirectory directory = options.directory();
        var successor = new Successor(options);
        try {
            Account service = serviceAccount(spool, state.owner());
            // The spool's files are made with this group, whichever is the account's first.
            int gid = (int) Files.getAttribute(spool.root(), "unix:gid");
            ForkServer server = null;
            if (options.roles().contains(Role.HANDLER)) {
                directory.prepareShared(service.uid());
                handOverAttempts(directory.attempts(true), service);
                server = ForkServer.keepingRoot(
                        Build.shepherd(), state.site().settings().safeguards().allowsRoot());
            }
            if (!options.foreground()) {
                successor.standBy();
            }
            shareLogs(options, service);
            var held = new HostDirectory(PrivilegeCalls.hold(directory.path()));
            if (!PrivilegeCalls.become(service, gid)) {
                throw new SpoolException("the daemon cannot give up root and become " + service.name());
            }
            return new Rights(held, server, successor, true);
        } catch (IOException failure) {
            throw directory.unusable(failure);
        }
    }

    /** Whether jobs can no longer be started. */
    boolean lostRoot() {
        return server != null && server.isLost();
    }

    private static Account serviceAccount(Spool spool, User owner) throws IOException {
        if (owner.uid() == 0 || !Files.getAttribute(spool.root(), "unix:uid").equals(owner.uid())) {
            throw new SpoolException("%s must belong to its service account %s".formatted(spool.root(), owner.name()));
        }
        return UserDatabase.withUid(owner.uid())
                .orElseThrow(() -> new SpoolException(
                        "this host lacks the service account; add it with useradd --system --uid %d %s"
                                .formatted(owner.uid(), owner.name())));
    }

    private static void handOverAttempts(Path attempts, Account service) throws IOException {
        var _ = attempts.toFile().mkdir();
        if (isRoots(attempts)) {
            give(attempts, service);
        }
        var _ = PrivilegeCalls.hold(attempts);
    }

    private static boolean isRoots(Path file) {
        try {
            return Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS)
                    .equals(0);
        } catch (IOException gone) {
            return false;
        }
    }

    /** Only the files: root's commands write in their directory, so nobody else may put a link there. */
    private static void shareLogs(DaemonOptions options, Account service) throws IOException {
        Path log = options.directory().log(options.roles());
        for (Path file : List.of(log, LogFile.older(log))) {
            Files.write(file, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            give(file, service);
        }
        Files.setPosixFilePermissions(options.directory().path(), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private static void give(Path file, Account service) throws IOException {
        try {
            Files.setAttribute(file, "unix:uid", service.uid(), LinkOption.NOFOLLOW_LINKS);
        } catch (NoSuchFileException absent) {
            // Then there is nothing to give.
        }
    }
}
