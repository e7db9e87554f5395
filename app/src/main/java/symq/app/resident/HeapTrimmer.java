package symq.app.resident;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.time.Duration;

/**
 * Keeps the heap of a JVM that lives on near to what it uses. Left alone, the serial collector enlarges the old
 * generation rather than collect it, up to a quarter of the machine's memory, and so never gives any back.
 */
public final class HeapTrimmer {
    private static final long SLACK_BYTES = 32 << 20;
    private static final Duration QUIET = Duration.ofSeconds(2);

    /** For what has become garbage without the heap growing, as when a deep queue is deleted. */
    private static final Duration ROUTINE = Duration.ofMinutes(10);

    private final Runtime runtime = Runtime.getRuntime();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
    private long liveBytes = usedBytes();
    private long restingBytes = runtime.totalMemory();
    private long restedAt = System.nanoTime();

    private HeapTrimmer() {}

    /** Takes what is in use now as needed, so call it once the spool has been read. */
    public static void start() {
        Thread.ofPlatform().name("heap-trimmer").daemon().start(new HeapTrimmer()::run);
    }

    private void run() {
        try {
            while (true) {
                boolean busy = awaitCollection();
                // Waiting for use to double keeps the pauses in proportion to the work that made the garbage.
                if (busy && usedBytes() > 2 * liveBytes + SLACK_BYTES) {
                    collect();
                } else if (!busy && mayShrink()) {
                    collect();
                    restingBytes = runtime.totalMemory();
                    restedAt = System.nanoTime();
                }
            }
        } catch (InterruptedException ending) {
            Thread.currentThread().interrupt();
        }
    }

    /** False if the JVM has been too quiet to need one. Any collection clears a reference to a new object. */
    private boolean awaitCollection() throws InterruptedException {
        var sentinel = new WeakReference<>(new Object(), collected);
        try {
            return collected.remove(QUIET.toMillis()) != null;
        } finally {
            Reference.reachabilityFence(sentinel);
        }
    }

    private boolean mayShrink() {
        long size = runtime.totalMemory();
        boolean grown = size > restingBytes + Math.max(restingBytes, SLACK_BYTES) / 2;
        return grown || (size > 2 * SLACK_BYTES && System.nanoTime() - restedAt > ROUTINE.toNanos());
    }

    private void collect() {
        System.gc();
        liveBytes = usedBytes();
    }

    private long usedBytes() {
        return runtime.totalMemory() - runtime.freeMemory();
    }
}
