package symq.app.resident;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.slf4j.LoggerFactory;
import symq.cli.Caller;

/** Frames over a socket. Any failure means that the client has gone. */
final class Connection {
    /** The JDK keeps a native buffer for each thread, as large as the largest transfer. */
    static final int BLOCK_BYTES = 64 << 10;

    private final SocketChannel channel;
    private final ByteArrayOutputStream queued = new ByteArrayOutputStream();

    Connection(SocketChannel channel) {
        this.channel = channel;
    }

    void queue(Frame.Builder frame) {
        frame.appendTo(queued);
        if (queued.size() >= BLOCK_BYTES) {
            sendQueued();
        }
    }

    /** Sends what is queued, and then this frame. */
    void send(Frame.Builder frame) {
        frame.appendTo(queued);
        sendQueued();
    }

    Frame receive(Frame.Type expected) {
        ByteBuffer header = read(Frame.HEADER_BYTES);
        if (header.get() != expected.code) {
            throw hangUp();
        }
        return new Frame(read(header.getInt()));
    }

    /** Closes the connection, and gives the exception that says so. */
    Caller.Gone hangUp() {
        close(channel);
        return new Caller.Gone();
    }

    static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(Connection.class).debug("Cannot close a socket", e);
        }
    }

    private void sendQueued() {
        byte[] bytes = queued.toByteArray();
        queued.reset();
        try {
            for (int at = 0; at < bytes.length; ) {
                at += channel.write(block(bytes, at));
            }
        } catch (IOException lost) {
            throw hangUp();
        }
    }

    private ByteBuffer read(int size) {
        byte[] bytes = new byte[size];
        try {
            for (int at = 0; at < size; ) {
                int count = channel.read(block(bytes, at));
                if (count < 0) {
                    throw hangUp();
                }
                at += count;
            }
        } catch (IOException lost) {
            throw hangUp();
        }
        return ByteBuffer.wrap(bytes);
    }

    private static ByteBuffer block(byte[] bytes, int at) {
        return ByteBuffer.wrap(bytes, at, Math.min(BLOCK_BYTES, bytes.length - at));
    }
}
