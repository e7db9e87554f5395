package symq.app.roles;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.handler.WorkplaceException;
import symq.spool.disk.ChangeWatcher;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

/** A thread that repeats one step until told to end. Trouble is logged once, and the step is tried again. */
final class Loop {
    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
    private static final Duration AFTER_TROUBLE = Duration.ofMillis(200);

    /** @param nextDue the longest that the next step may be put off */
    record Outcome(boolean foundWork, Duration nextDue) {}

    private final String name;
    private final ChangeWatcher bell;
    private final Supplier<Outcome> step;
    private final Thread thread;
    private volatile boolean ending;
    private @Nullable String trouble;

    Loop(String name, ChangeWatcher bell, Supplier<Outcome> step) {
        this.name = name;
        this.bell = bell;
        this.step = step;
        thread = Thread.ofPlatform()
                .name(name)
                .daemon()
                .uncaughtExceptionHandler(Loop::die)
                .unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    /** False if the step is stuck on the spool. It is never interrupted. */
    boolean end(Duration patience) {
        ending = true;
        bell.ring();
        try {
            return thread.join(patience);
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        } finally {
            bell.close();
        }
    }

    private void run() {
        while (!ending) {
            Outcome result = new Outcome(false, AFTER_TROUBLE);
            try {
                result = step.get();
                if (trouble != null) {
                    LOG.info("{}: working again", name);
                    trouble = null;
                }
            } catch (RuntimeException failure) {
                note(failure);
                // Its own failed writes ring the bell, and must not make it spin.
                Ticker.SYSTEM.pause(AFTER_TROUBLE);
            }
            bell.await(result.foundWork(), result.nextDue());
        }
    }

    private void note(RuntimeException failure) {
        // File names differ from one try to the next.
        String kind = failure.toString().replaceAll("[0-9a-f]{16}|\\d+", "");
        if (kind.equals(trouble)) {
            return;
        }
        trouble = kind;
        if (failure instanceof SpoolException || failure instanceof WorkplaceException) {
            LOG.warn("{}: {}", name, failure.getMessage());
        } else {
            LOG.error("{}: internal error", name, failure);
        }
    }

    /** A daemon with a dead loop would look alive. A dead one is taken over from, and revived. */
    private static void die(Thread thread, Throwable cause) {
        LOG.error("{}: cannot go on", thread.getName(), cause);
        Runtime.getRuntime().halt(70);
    }
}
