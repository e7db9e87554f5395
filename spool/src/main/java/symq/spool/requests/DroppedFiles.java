package symq.spool.requests;

import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.spool.disk.Failures;
import symq.spool.store.Store;

/** Gets rid of what users have left in the directories that they can write. */
public final class DroppedFiles {
    private static final Logger LOG = LoggerFactory.getLogger(DroppedFiles.class);

    private DroppedFiles() {}

    /** Quick, for a daemon's loop: a directory that is not empty is only hidden, for the sweeper. */
    static void evict(Store store, Path path) {
        try {
            store.disk().delete(path);
        } catch (IOException notEmpty) {
            var _ = store.tryRename(path, path.resolveSibling("." + store.uniqueId()));
        }
    }

    /** Slow, for the sweeper. A failure leaves the rest for a later sweep. */
    public static void delete(Store store, Path path) {
        try {
            store.disk().deleteDropped(path);
        } catch (IOException failure) {
            LOG.debug("cannot delete {}: {}", path, Failures.reason(failure));
        }
    }
}
