package symq.handler.shepherd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import symq.handler.Terms;
import symq.model.job.Attempt;
import symq.model.outcome.PartEnd;
import symq.spool.disk.Libc;

/** A connection to a live shepherd. It closes when the shepherd ends, which no reuse of a pid can mimic. */
public final class ShepherdLink implements Closeable {
    public static final int ITS_OWN_DELAY = -1;

    private static final int SOCKET_PATH_BYTES = 100;

    private final SocketChannel channel;

    private ShepherdLink(SocketChannel channel) {
        this.channel = channel;
    }

    /** Empty if no shepherd listens there. */
    public static Optional<ShepherdLink> connect(Path marker) throws IOException {
        int directory = marker.toString().getBytes(UTF_8).length > SOCKET_PATH_BYTES
                ? Libc.open(requireNonNull(marker.getParent()), Libc.O_PATH)
                : -1;
        Path shortPath =
                directory < 0 ? marker : Path.of("/proc/self/fd/" + directory).resolve(marker.getFileName());
        try {
            return Optional.of(new ShepherdLink(SocketChannel.open(UnixDomainSocketAddress.of(shortPath))));
        } catch (ConnectException refused) {
            return Optional.empty();
        } catch (IOException failure) {
            if (Files.notExists(marker)) {
                return Optional.empty();
            }
            throw failure;
        } finally {
            if (directory >= 0) {
                Libc.close(directory);
            }
        }
    }

    /** Says whether the shepherd was still there. */
    public boolean kill(int delayMillis, Attempt.@Nullable Cause cause) {
        int why = switch (cause) {
            case null -> 0;
            case DELETED -> 'D';
            case RERUN -> 'R';
            case HOST_LOST -> 'H';
        };
        return send('K', delayMillis, why);
    }

    void signal(int place, int signal) {
        send('S', place, signal);
    }

    void beginGrace(Duration grace) {
        send('G', Math.clamp(grace.toMillis(), 0, Integer.MAX_VALUE), 0);
    }

    /** @param loan 0 unless it lends its processors */
    void holdTo(Terms terms, int loan) {
        send('P', terms.pause() == Terms.Pause.NONE ? 0 : 1, loan);
        limit('A', terms.warnAfter());
        limit('W', terms.walltime());
        limit('C', terms.cpuTime());
    }

    /** A limit can be changed, and never lifted. */
    private void limit(int verb, @Nullable Duration length) {
        if (length != null) {
            send(verb, Math.clamp(length.toSeconds(), 0, Integer.MAX_VALUE), length.toMillisPart());
        }
    }

    void endOverGpuShare(long usedBytes, long shareBytes) {
        send('M', mebibytes(usedBytes), mebibytes(shareBytes));
    }

    private static int mebibytes(long bytes) {
        return Math.clamp(bytes >> 20, 0, Integer.MAX_VALUE);
    }

    void disown() {
        send('D', 0, 0);
    }

    /** Tells it that its directory has been made anew. */
    void reenterDirectory() {
        send('R', 0, 0);
    }

    void announceTasks() {
        send('T', 0, 0);
    }

    private boolean send(int verb, int first, int second) {
        ByteBuffer message = ByteBuffer.allocate(3 * Integer.BYTES).order(ByteOrder.nativeOrder());
        try {
            channel.write(message.putInt(verb).putInt(first).putInt(second).flip());
            return true;
        } catch (IOException ended) {
            return false;
        }
    }

    /**
     * Blocks until the shepherd ends or this link is closed, and returns the attempt's end if it sent one.
     *
     * @param confirmed takes the number of each loan for which the attempt has come to stand still
     */
    @Nullable
    PartEnd awaitEnd(IntConsumer confirmed) {
        ByteBuffer bytes = ByteBuffer.allocate(ShepherdRecord.BYTES);
        PartEnd end = null;
        try {
            while (channel.read(bytes) >= 0) {
                if (!bytes.hasRemaining()) {
                    ShepherdRecord said = ShepherdRecord.parse(bytes.array());
                    bytes.clear();
                    end = said.end();
                    if (said.loan() != 0) {
                        confirmed.accept(said.loan());
                    }
                }
            }
        } catch (IOException reset) {
            // It ended with a message of ours unread.
        }
        return end;
    }

    @Override
    public void close() {
        Quietly.close(channel);
    }
}
