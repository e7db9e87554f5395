package symq.app.service;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import symq.spool.disk.Libc;

/**
 * {@code sd_notify}, whose datagram Java cannot send. To run {@code systemd-notify} instead, the unit would have to heed
 * every process in it, users' jobs included.
 */
public final class Readiness {
    private static final short AF_UNIX = 1;
    private static final int SOCK_DGRAM = 2;
    private static final String MESSAGE = "READY=1";

    private Readiness() {}

    /** Says whether systemd was told, or did not ask to be. */
    public static boolean announce() {
        String socket = System.getenv("NOTIFY_SOCKET");
        if (socket == null) {
            return true;
        }
        byte[] path = socket.replaceFirst("^@", "\0").getBytes(UTF_8);
        MethodHandle open = Libc.link("socket", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT));
        MethodHandle send = Libc.link(
                "sendto", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT, ADDRESS, JAVA_INT));
        try (Arena arena = Arena.ofConfined()) {
            int size = Short.BYTES + path.length;
            MemorySegment address = arena.allocate(size, Short.BYTES);
            address.set(JAVA_SHORT, 0, AF_UNIX);
            address.asSlice(Short.BYTES).copyFrom(MemorySegment.ofArray(path));
            int descriptor = (int) open.invokeExact((int) AF_UNIX, SOCK_DGRAM, 0);
            long sent = (long) send.invokeExact(
                    descriptor, arena.allocateFrom(MESSAGE), (long) MESSAGE.length(), 0, address, size);
            Libc.close(descriptor);
            return sent > 0;
        } catch (Throwable impossible) {
            throw new LinkageError("sendto", impossible);
        }
    }
}
