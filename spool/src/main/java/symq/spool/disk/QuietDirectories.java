package symq.spool.disk;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells when a directory on NFS may be listed from the client's cache, for one request in place of three. Thread-safe.
 *
 * <p>Opening a directory compares its time of change with the server's. That misses only a change in the same tick of the
 * server's clock as one that the cached listing has, which cannot be once the directory has been still for a while.
 */
final class QuietDirectories {
    /** Longer than any server's tick. */
    private static final long STILL_NANOS = Duration.ofSeconds(2).toNanos();

    /** Bounds the delay after a change that left the names as they were. */
    private static final long TRUSTED_NANOS = Duration.ofSeconds(1).toNanos();

    private static final int MOST_REMEMBERED = 64;

    /** @param names their hash, as a directory may have thousands */
    private record Listing(int names, long sameSince, long fetched) {}

    private final Map<Path, Listing> last = new ConcurrentHashMap<>();

    boolean isQuiet(Path directory, long now) {
        Listing listing = last.get(directory);
        return listing != null
                && listing.fetched() - listing.sameSince() >= STILL_NANOS
                && now - listing.fetched() < TRUSTED_NANOS;
    }

    /** @param fetched whether the cache was dropped first */
    void saw(Path directory, List<String> names, boolean fetched, long now) {
        if (last.size() >= MOST_REMEMBERED) {
            last.clear();
        }
        int hash = names.hashCode();
        last.compute(
                directory,
                (_, before) -> before == null || before.names() != hash
                        ? new Listing(hash, now, now)
                        : fetched ? new Listing(hash, before.sameSince(), now) : before);
    }
}
