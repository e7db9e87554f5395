package symq.spool.disk;

import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wakes a loop when there may be work: at once for a change made on this host, and by polling for the others.
 *
 * <p>File events are only a hint.
 */
public final class ChangeWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeWatcher.class);

    private final Semaphore rings = new Semaphore(0);
    private final Supplier<Polling> polling;

    /** Watched directories that have had no event since they were last asked about. */
    private final Set<Path> quiet = ConcurrentHashMap.newKeySet();

    private final Set<Path> registered = ConcurrentHashMap.newKeySet();
    /** Whether file events tell of every change, so that there is no need to poll. */
    private volatile boolean complete;

    private volatile boolean watching;
    private volatile @Nullable WatchService events;
    private Duration interval = Duration.ZERO;

    public ChangeWatcher(RealDisk disk) {
        this(disk, () -> Polling.BRISK);
    }

    public ChangeWatcher(RealDisk disk, Supplier<Polling> polling) {
        this.polling = polling;
        complete = disk.isLocal();
    }

    private void sleep(Duration atMost) {
        try {
            if (rings.tryAcquire(atMost.toNanos(), TimeUnit.NANOSECONDS)) {
                rings.drainPermits();
            }
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException("threads that use the spool are never interrupted", unexpected);
        }
    }

    /** Rings for new names in these directories, except temporary ones, which start with a dot. */
    public void watch(List<Path> directories) {
        watch(directories, _ -> true);
    }

    /** The same, for only some of those names. */
    public void watch(List<Path> directories, Predicate<String> news) {
        watching = true;
        try {
            WatchService service = directories.getFirst().getFileSystem().newWatchService();
            events = service;
            for (Path directory : directories) {
                if (register(directory, service)) {
                    registered.add(directory);
                } else {
                    complete = false;
                }
            }
            Thread.ofPlatform().daemon().name("watcher").start(() -> relay(service, news));
        } catch (IOException failure) {
            LOG.info("no file events, so polling: {}", Failures.reason(failure));
            close();
        }
    }

    /** Whether this host may have put a name there since the last call. Always so where no file events come. */
    public boolean mayHaveNews(Path directory) {
        return quiet.add(directory) || events == null || !registered.contains(directory);
    }

    public void ring() {
        rings.release();
    }

    /** Waits for a ring, {@code atMost}, or the next poll unless events miss nothing here. For one thread. */
    public void await(boolean foundWork, Duration atMost) {
        if (!watching || complete) {
            sleep(atMost);
        } else {
            interval = polling.get().after(interval, foundWork);
            sleep(Collections.min(List.of(interval, atMost)));
        }
    }

    @Override
    public void close() {
        WatchService service = events;
        events = null;
        complete = false;
        try {
            if (service != null) {
                service.close();
            }
        } catch (IOException failure) {
            LOG.debug("cannot close the file watch", failure);
        }
    }

    /** A squashed root may not watch the inbox, and still gains from watching the rest. */
    private static boolean register(Path directory, WatchService service) {
        try {
            directory.register(service, StandardWatchEventKinds.ENTRY_CREATE);
            return true;
        } catch (IOException failure) {
            LOG.info("no file events from {}, so polling: {}", directory, Failures.reason(failure));
            return false;
        }
    }

    private void relay(WatchService service, Predicate<String> news) {
        try {
            while (true) {
                WatchKey key = service.take();
                if (key.pollEvents().stream()
                        .map(event -> String.valueOf(event.context()))
                        .anyMatch(name -> !name.startsWith(".") && news.test(name))) {
                    quiet.remove((Path) key.watchable());
                    ring();
                }
                if (!key.reset()) {
                    // The directory was deleted or unmounted, and events from a new one would not come.
                    close();
                    ring();
                }
            }
        } catch (InterruptedException | ClosedWatchServiceException closed) {
            LOG.debug("the file watch has ended");
        }
    }
}
