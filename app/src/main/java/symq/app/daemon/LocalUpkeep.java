package symq.app.daemon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.app.localfiles.HostDirectory;
import symq.app.localfiles.LocalLock;
import symq.spool.disk.Failures;
import symq.spool.disk.Libc;
import symq.spool.disk.PrivilegeCalls;
import symq.spool.store.SpoolException;

/**
 * Keeps a daemon's local directories and locks in place, though someone may empty {@code /tmp}. The handler puts back
 * what belongs in them, so the host keeps its incarnation and its jobs.
 */
final class LocalUpkeep {
    private static final Logger LOG = LoggerFactory.getLogger(LocalUpkeep.class);

    private final DaemonOptions options;
    private final Rights rights;
    private final List<LocalLock> locks;

    LocalUpkeep(DaemonOptions options, Rights rights, List<LocalLock> locks) {
        this.options = options;
        this.rights = rights;
        this.locks = locks;
    }

    /** The locks are never written again, so they would look old. One that gave up root holds the directory already. */
    void keepFromCleaners() {
        try {
            if (!rights.gaveUpRoot()) {
                var _ = PrivilegeCalls.hold(options.directory().path());
            }
        } catch (IOException failure) {
            LOG.warn("cannot lock {}: {}", options.directory().path(), Failures.reason(failure));
        }
    }

    /** Puts back what it can, and says whether this daemon can go on. If not, one that begins as root is needed. */
    boolean restore() {
        List<LocalLock> removed = locks.stream()
                .filter(lock -> !lock.isIn(rights.directory().path()))
                .toList();
        if (rights.gaveUpRoot()) {
            return restoreSharedAttempts() && removed.isEmpty();
        }
        if (!removed.isEmpty()) {
            restoreDirectory(removed);
        }
        return true;
    }

    private void restoreDirectory(List<LocalLock> removed) {
        HostDirectory directory = options.directory();
        try {
            directory.createAgain();
            directory.noteSpool(options.address().root());
            for (LocalLock lock : removed) {
                if (!lock.takeAgain()) {
                    return;
                }
            }
            keepFromCleaners();
            LOG.warn("{} was emptied, and has been made again", directory.path());
        } catch (IOException notYet) {
            // The log is in that directory too. The next check tries again.
        }
    }

    private boolean restoreSharedAttempts() {
        Path attempts = options.directory().attempts(true);
        if (rights.server() == null) {
            return true;
        }
        try {
            options.directory().prepareShared(Libc.effectiveUid());
            return attempts.toFile().mkdir() || Files.isDirectory(attempts);
        } catch (SpoolException unusable) {
            LOG.warn("{}", unusable.getMessage());
            return false;
        }
    }
}
