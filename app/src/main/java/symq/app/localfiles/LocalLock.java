package symq.app.localfiles;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import symq.spool.store.Ticker;

/**
 * A lock on a local file, which the kernel frees when its holder dies. The file holds the holder's pid.
 *
 * <p>Closing any descriptor of a file drops all of a process's locks on it, so this JVM never opens one that it holds.
 */
public final class LocalLock implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(10);
    private static final int PID_BYTES = 20;
    private static final Set<Path> HELD = new HashSet<>();

    private final Path file;
    private FileChannel channel;
    private Object fileKey;

    private LocalLock(Path file, FileChannel channel) throws IOException {
        this.file = file;
        this.channel = channel;
        fileKey = keyOf(file);
    }

    /** Empty if another still has it after {@code patience}. */
    public static Optional<LocalLock> acquire(Path file, Duration patience) throws IOException {
        Duration deadline = Ticker.SYSTEM.elapsed().plus(patience);
        Optional<LocalLock> lock = tryAcquire(file);
        while (lock.isEmpty() && Ticker.SYSTEM.elapsed().compareTo(deadline) < 0) {
            Ticker.SYSTEM.pause(POLL);
            lock = tryAcquire(file);
        }
        return lock;
    }

    /** The pid of the process that holds it, which is 0 in the moment before it has written it. */
    static OptionalLong holder(Path file) throws IOException {
        synchronized (HELD) {
            if (HELD.contains(file)) {
                return OptionalLong.of(ProcessHandle.current().pid());
            }
            try (FileChannel channel = FileChannel.open(file)) {
                if (channel.tryLock(0, Long.MAX_VALUE, true) != null) {
                    return OptionalLong.empty();
                }
                ByteBuffer text = ByteBuffer.allocate(PID_BYTES);
                int length = Math.max(0, channel.read(text, 0));
                String pid = new String(text.array(), 0, length, UTF_8).strip();
                return OptionalLong.of(pid.matches("\\d{1,18}") ? Long.parseLong(pid) : 0);
            } catch (NoSuchFileException neverHeld) {
                return OptionalLong.empty();
            }
        }
    }

    private static Optional<LocalLock> tryAcquire(Path file) throws IOException {
        synchronized (HELD) {
            if (HELD.contains(file)) {
                return Optional.empty();
            }
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            try {
                if (channel.tryLock() != null) {
                    String pid = Long.toString(ProcessHandle.current().pid());
                    channel.write(ByteBuffer.wrap((pid + " ".repeat(PID_BYTES - pid.length())).getBytes(UTF_8)), 0);
                    var lock = new LocalLock(file, channel);
                    HELD.add(file);
                    return Optional.of(lock);
                }
            } finally {
                if (!HELD.contains(file)) {
                    channel.close();
                }
            }
            return Optional.empty();
        }
    }

    /** Whether others can still find it in its directory, which is given by a path that the caller can follow. */
    public boolean isIn(Path directory) {
        synchronized (HELD) {
            try {
                return fileKey.equals(keyOf(directory.resolve(file.getFileName())));
            } catch (IOException removed) {
                return false;
            }
        }
    }

    /** Takes it again, after its file was removed. False if another has it now. */
    public boolean takeAgain() throws IOException {
        synchronized (HELD) {
            HELD.remove(file);
            LocalLock fresh = tryAcquire(file).orElse(null);
            if (fresh == null) {
                return false;
            }
            channel.close();
            channel = fresh.channel;
            fileKey = fresh.fileKey;
            return true;
        }
    }

    private static Object keyOf(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }

    @Override
    public void close() {
        synchronized (HELD) {
            try {
                channel.close();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            } finally {
                HELD.remove(file);
            }
        }
    }
}
