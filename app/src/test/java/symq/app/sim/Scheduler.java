package symq.app.sim;

import java.util.PriorityQueue;

/** Simulated time, in microseconds, and everything that is waiting for it. */
final class Scheduler {
    static final long MILLISECOND = 1000;
    static final long SECOND = 1000 * MILLISECOND;

    private record Timer(long at, long order, Runnable action) {}

    /** Killing one just never resumes it, so no {@code finally} runs, as with SIGKILL. */
    final class Task {
        private final Coroutine coroutine;
        private boolean alive = true;
        private long pausedUntil;

        private Task(Runnable body) {
            coroutine = new Coroutine(() -> {
                body.run();
                alive = false;
            });
        }

        boolean alive() {
            return alive;
        }

        void kill() {
            alive = false;
        }

        void pause(long length) {
            pausedUntil = Math.max(pausedUntil, now + length);
        }

        private void wake() {
            if (alive && pausedUntil > now) {
                after(pausedUntil - now, this::wake);
            } else if (alive) {
                current = this;
                coroutine.resume();
            }
        }
    }

    private final PriorityQueue<Timer> timers = new PriorityQueue<>(
            (a, b) -> a.at() != b.at() ? Long.compare(a.at(), b.at()) : Long.compare(a.order(), b.order()));
    private long now;
    private long order;
    private Task current;

    long now() {
        return now;
    }

    void after(long delay, Runnable action) {
        Referee.require(delay >= 0, "time would go back by %d microseconds", -delay);
        timers.add(new Timer(now + delay, order++, action));
    }

    Task spawn(Runnable body) {
        var task = new Task(body);
        after(0, task::wake);
        return task;
    }

    Task current() {
        return current;
    }

    /** For the running task. */
    void sleep(long length) {
        after(length, current::wake);
        Coroutine.suspend();
    }

    void step() {
        Timer timer = timers.remove();
        now = timer.at();
        timer.action().run();
    }
}
