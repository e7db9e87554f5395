package symq.app.resident;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;
import org.slf4j.LoggerFactory;

/** Serves thin clients on a Unix socket, each on a thread of its own. Its threads do not keep the JVM alive. */
public final class Resident implements AutoCloseable {
    private static final Duration CLOSING_WAIT = Duration.ofSeconds(5);
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration SHORT_PAUSE = Duration.ofMillis(100);

    private final SocketName name;
    private final Program program;
    private final String buildId = Build.id();
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("command-", 1).daemon().factory());
    private final Set<SocketChannel> clients = new HashSet<>();
    private long idleSince = System.nanoTime();
    private volatile boolean closing;

    private Resident(SocketName name, Program program) {
        this.name = name;
        this.program = program;
    }

    /** Takes the socket over from any resident that has it. A JVM listens on one socket at a time. */
    public static Resident listen(Path socket, Program program) throws IOException {
        return listen(SocketName.bind(socket, SocketName.IfTaken.REPLACE), program);
    }

    static Resident listen(SocketName name, Program program) {
        var resident = new Resident(name, program);
        Thread.ofPlatform().name("resident").daemon().start(resident::acceptAll);
        return resident;
    }

    /**
     * Returns when no command is running and none will: after so long without one, or once the socket or the build has
     * changed.
     */
    synchronized void awaitRetirement(Patience patience) {
        while (name.server().isOpen() || !clients.isEmpty()) {
            boolean unused = clients.isEmpty() && patience.isOver(since(idleSince));
            if (unused || !name.isOurs() || Build.hasChanged()) {
                name.giveUp();
                if (clients.isEmpty()) {
                    return;
                }
            }
            pause(CHECK_INTERVAL);
        }
    }

    /** Stops accepting, gives running commands a few seconds, and hangs up on those that remain. */
    @Override
    public synchronized void close() {
        name.giveUp();
        closing = true;
        long began = System.nanoTime();
        while (!clients.isEmpty() && since(began).compareTo(CLOSING_WAIT) < 0) {
            pause(SHORT_PAUSE);
        }
        clients.forEach(Connection::close);
        threads.shutdown();
    }

    private void acceptAll() {
        while (true) {
            try {
                take(name.server().accept());
            } catch (ClosedChannelException closed) {
                return;
            } catch (IOException e) {
                LoggerFactory.getLogger(Resident.class).warn("Cannot accept a command", e);
                LockSupport.parkNanos(SHORT_PAUSE.toNanos());
            }
        }
    }

    /** A client counts as running before it is greeted, so that retirement cannot lose its request. */
    private synchronized void take(SocketChannel client) {
        if (!name.server().isOpen()) {
            Connection.close(client);
            return;
        }
        clients.add(client);
        try {
            threads.execute(() -> serve(client));
        } catch (OutOfMemoryError noThread) {
            release(client);
        }
    }

    private void serve(SocketChannel client) {
        try {
            if (client.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(name.owner())) {
                Conversation.hold(client, program, new Shared());
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Resident.class).warn("Cannot identify a client", e);
        } finally {
            release(client);
        }
    }

    private synchronized void release(SocketChannel client) {
        Connection.close(client);
        clients.remove(client);
        idleSince = System.nanoTime();
        if (!name.server().isOpen()) {
            notifyAll();
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    private synchronized void pause(Duration longest) {
        try {
            wait(longest.toMillis());
        } catch (InterruptedException e) {
            throw new IllegalStateException("A resident's threads must not be interrupted", e);
        }
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }

    private final class Shared implements Conversation.Server {
        @Override
        public boolean admits(String clientsBuild) {
            if (clientsBuild.equals(buildId)) {
                return true;
            }
            if (Build.hasChanged()) {
                name.giveUp();
            }
            return false;
        }

        @Override
        public boolean isClosing() {
            return closing;
        }
    }
}
