package symq.spool.disk;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/** Work on a {@link Disk} that has been begun, so that its waits overlap with those of other work. */
public interface Underway {
    Underway DONE = () -> {};

    /** Returns when the work is over, and throws what it threw. It may be called again, on any thread. */
    void await();

    static Underway on(Executor executor, Runnable work) {
        CompletableFuture<Void> running = CompletableFuture.runAsync(work, executor);
        return () -> resultOf(running);
    }

    /** Waits for it, and throws what the work itself threw. */
    static <T> T resultOf(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    /** Its wait ends at the first failure. */
    static Underway all(List<Underway> parts) {
        return () -> parts.forEach(Underway::await);
    }
}
