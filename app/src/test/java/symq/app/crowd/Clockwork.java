package symq.app.crowd;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import symq.spool.store.Ticker;

/** Repeats the steps of many daemons, in real time on threads or in pretended time on one. */
interface Clockwork extends Ticker, AutoCloseable {
    /** Each step says how long to wait before the next, or that there is none. */
    void repeat(Duration first, Supplier<Optional<Duration>> step);

    /** Throws what any step has thrown. */
    void runFor(Duration length);

    @Override
    void close();

    /** A step takes no time, so a run depends on nothing but the code. */
    final class Pretended implements Clockwork {
        private record Due(Duration at, long order, Supplier<Optional<Duration>> step) {}

        /** So that a loop which never waits cannot stop time. */
        private static final Duration LEAST_WAIT = Duration.ofMillis(1);

        private final PriorityQueue<Due> queue =
                new PriorityQueue<>(Comparator.comparing(Due::at).thenComparingLong(Due::order));
        private Duration now = Duration.ZERO;
        private long order;

        @Override
        public void repeat(Duration first, Supplier<Optional<Duration>> step) {
            queue.add(new Due(now.plus(Collections.max(List.of(first, LEAST_WAIT))), order++, step));
        }

        @Override
        public void runFor(Duration length) {
            Duration end = now.plus(length);
            while (!queue.isEmpty() && queue.element().at().compareTo(end) < 0) {
                Due due = queue.remove();
                now = due.at();
                due.step().get().ifPresent(wait -> repeat(wait, due.step()));
            }
            now = end;
        }

        @Override
        public Instant now() {
            return Instant.ofEpochSecond(1_800_000_000).plusMillis(now.toMillis());
        }

        @Override
        public Duration elapsed() {
            return now;
        }

        @Override
        public void pause(Duration length) {}

        @Override
        public void close() {}
    }

    final class Real implements Clockwork {
        /** More than the steps that may be waiting for the disk or a ledger's lock at one time. */
        private static final int THREADS = 64;

        private final ScheduledThreadPoolExecutor pool = new ScheduledThreadPoolExecutor(THREADS, (_, _) -> {});
        private final AtomicReference<Throwable> failure = new AtomicReference<>();

        @Override
        public void repeat(Duration first, Supplier<Optional<Duration>> step) {
            Runnable once = () -> {
                try {
                    step.get().ifPresent(wait -> repeat(wait, step));
                } catch (RuntimeException | Error thrown) {
                    failure.compareAndSet(null, thrown);
                }
            };
            var _ = pool.schedule(once, first.toNanos(), TimeUnit.NANOSECONDS);
        }

        @Override
        public void runFor(Duration length) {
            Duration end = elapsed().plus(length);
            while (elapsed().compareTo(end) < 0) {
                pause(end.minus(elapsed()));
            }
            if (failure.get() != null) {
                throw new IllegalStateException("a step failed", failure.get());
            }
        }

        @Override
        public Instant now() {
            return SYSTEM.now();
        }

        @Override
        public void close() {
            pool.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
            pool.close();
        }
    }
}
