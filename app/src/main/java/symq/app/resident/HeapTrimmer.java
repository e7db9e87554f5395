package symq.app.resident;

import java.time.Duration;
import java.util.function.Supplier;

/**
 * Keeps the heap of a JVM that lives on near to what it uses. Left alone, the serial collector enlarges the old
 * generation rather than collect it, up to a quarter of the machine's memory, and so never gives any back.
 */
public final class HeapTrimmer {
    /** It has to poll: a weak reference does not tell of each collection, since a crowded one may promote it. */
    static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);

    private static final long SLACK_BYTES = 32 << 20;
    private static final long BUSY_BYTES_PER_LOOK = 1 << 20;
    private static final long QUIET_LOOKS = Duration.ofSeconds(2).dividedBy(BETWEEN_LOOKS);

    /** For what has become garbage without the heap growing, as when a deep queue is deleted. */
    private static final long ROUTINE_LOOKS = Duration.ofMinutes(10).dividedBy(BETWEEN_LOOKS);

    /** A heap that starts above this has grown while a deep queue was read. */
    private static final long SMALL_BYTES = 25 << 20;

    record Heap(long usedBytes, long sizeBytes) {
        static Heap ofThisJvm() {
            long size = Runtime.getRuntime().totalMemory();
            return new Heap(size - Runtime.getRuntime().freeMemory(), size);
        }
    }

    private final Supplier<Heap> gauge;
    private final Runnable collector;
    private Heap lastSeen;
    private long liveBytes;
    private long restingBytes;
    private long looksSinceBusy;
    private long looksSinceRest;

    /** Only a collection enlarges the young generation in step with the old. The first jobs need not wait for it. */
    private long looksUntilFitted;

    HeapTrimmer(Supplier<Heap> gauge, Runnable collector) {
        this.gauge = gauge;
        this.collector = collector;
        lastSeen = gauge.get();
        liveBytes = lastSeen.usedBytes();
        restingBytes = lastSeen.sizeBytes();
        looksUntilFitted = restingBytes > SMALL_BYTES ? QUIET_LOOKS : 0;
    }

    /** Takes what is in use now as needed, so call it once the spool has been read. */
    public static void start() {
        Thread.ofPlatform().name("heap-trimmer").daemon().start(new HeapTrimmer(Heap::ofThisJvm, System::gc)::run);
    }

    private void run() {
        try {
            while (true) {
                Thread.sleep(BETWEEN_LOOKS);
                look();
            }
        } catch (InterruptedException ending) {
            Thread.currentThread().interrupt();
        }
    }

    void look() {
        Heap heap = gauge.get();
        boolean busy = Math.abs(heap.usedBytes() - lastSeen.usedBytes()) > BUSY_BYTES_PER_LOOK;
        lastSeen = heap;
        looksSinceBusy = busy ? 0 : looksSinceBusy + 1;
        looksSinceRest++;
        // Waiting for use to double keeps the pauses in proportion to the work that made the garbage.
        if (--looksUntilFitted == 0 || heap.usedBytes() > 2 * liveBytes + SLACK_BYTES) {
            collect();
        } else if (looksSinceBusy >= QUIET_LOOKS && mayShrink(heap.sizeBytes())) {
            collect();
            restingBytes = lastSeen.sizeBytes();
            looksSinceRest = 0;
        }
    }

    private boolean mayShrink(long size) {
        boolean grown = size > restingBytes + Math.max(restingBytes, SLACK_BYTES) / 2;
        return grown || (size > 2 * SLACK_BYTES && looksSinceRest > ROUTINE_LOOKS);
    }

    private void collect() {
        collector.run();
        lastSeen = gauge.get();
        liveBytes = lastSeen.usedBytes();
    }
}
