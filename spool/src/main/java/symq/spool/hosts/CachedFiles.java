package symq.spool.hosts;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Layout;
import symq.spool.store.NewerFileException;

/**
 * Reads and writes files of a kind that each host has one of, and remembers the last. Most reads find what was read
 * before, or what this process wrote, and comparing bytes is far cheaper than parsing them. Thread-safe.
 */
final class CachedFiles<T> {
    private static final Logger LOG = LoggerFactory.getLogger(CachedFiles.class);

    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    private record Known<T>(byte[] sealed, T body) {}

    private final Context context;
    private final Class<T> type;

    /** Only for hosts whose file this process has read: a committer writes many that it never will. */
    private final Map<String, Known<T>> byHost = new ConcurrentHashMap<>();

    private final Set<String> tooNew = ConcurrentHashMap.newKeySet();

    CachedFiles(Context context, Class<T> type) {
        this.context = context;
        this.type = type;
    }

    /** Empty if it is absent, damaged or too new: its writer keeps replacing it, and one host must not stop the rest. */
    Optional<T> read(String host, Path file) {
        byte[] sealed = context.store().read(file).orElse(null);
        if (sealed == null) {
            return Optional.empty();
        }
        Known<T> known = byHost.get(host);
        if (known == null || !Arrays.equals(known.sealed(), sealed)) {
            try {
                known = new Known<>(sealed, context.envelope().open(sealed, type, file));
            } catch (DamagedFileException replacedSoon) {
                return Optional.empty();
            } catch (NewerFileException newer) {
                if (tooNew.add(host)) {
                    LOG.warn("{}", newer.getMessage());
                }
                return Optional.empty();
            }
            tooNew.remove(host);
            byHost.put(host, known);
        }
        return Optional.of(known.body());
    }

    void publish(String host, Path file, T body) {
        byte[] sealed = context.envelope().seal(body);
        byHost.replace(host, new Known<>(sealed, body));
        context.store().publish(file, sealed, Layout.PUBLIC_FILE, false);
    }

    void forget(String host) {
        byHost.remove(host);
    }
}
