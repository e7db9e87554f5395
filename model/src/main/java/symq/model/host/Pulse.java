package symq.model.host;

import java.time.Instant;

/**
 * A daemon's sign of life.
 *
 * @param beat rises with every publication, across restarts too; observers time its standstill themselves
 * @param clock the writer's wall clock, only to show people its skew
 * @param stopped whether it is stopping, or has stopped, cleanly
 */
public record Pulse(long beat, DaemonId daemon, Instant clock, boolean stopped) {
    /**
     * One daemon process.
     *
     * @param machine the real host name, which {@code SYMQ_HOST} does not change
     * @param bootId tells whether {@code pid} means anything on the reader's machine
     * @param level the highest feature level that it reads
     */
    public record DaemonId(String machine, String bootId, long pid, int level) {}
}
