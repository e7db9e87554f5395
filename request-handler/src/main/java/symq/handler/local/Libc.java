package symq.handler.local;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import symq.model.text.OsText;

/** The few C library calls that Java lacks, on 64-bit Linux. */
final class Libc {
    private static final int O_PATH_CLOEXEC = 0x200000 | 0x80000;
    private static final long PASSWD_BUFFER_BYTES = 1 << 16;
    // struct passwd
    private static final long PASSWD_BYTES = 48;
    private static final long NAME = 0;
    private static final long GID = 20;
    private static final long HOME = 32;
    private static final long SHELL = 40;

    private static final Map<String, MethodHandle> FUNCTIONS = new ConcurrentHashMap<>();

    private Libc() {}

    static int effectiveUid() {
        return call("geteuid", List.of());
    }

    /** A descriptor that only names the directory, or -1. */
    static int openPath(Path directory) {
        try (var arena = Arena.ofConfined()) {
            return call("open", List.of(ADDRESS, JAVA_INT), arena.allocateFrom(directory.toString()), O_PATH_CLOEXEC);
        }
    }

    static void close(int descriptor) {
        call("close", List.of(JAVA_INT), descriptor);
    }

    static Optional<Account> account(int uid) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment entry = arena.allocate(PASSWD_BYTES, Long.BYTES);
            MemorySegment buffer = arena.allocate(PASSWD_BUFFER_BYTES);
            MemorySegment found = arena.allocate(ADDRESS);
            List<MemoryLayout> types = List.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
            if (call("getpwuid_r", types, uid, entry, buffer, buffer.byteSize(), found) != 0
                    || found.get(ADDRESS, 0).address() == 0) {
                return Optional.empty();
            }
            return Optional.of(new Account(
                    uid,
                    entry.get(JAVA_INT, GID),
                    text(entry, NAME, Integer.toString(uid)),
                    text(entry, HOME, "/"),
                    text(entry, SHELL, Account.DEFAULT_SHELL)));
        }
    }

    private static String text(MemorySegment entry, long offset, String ifEmpty) {
        MemorySegment string = entry.get(ADDRESS, offset).reinterpret(PASSWD_BUFFER_BYTES);
        long length = 0;
        while (string.address() != 0 && string.get(JAVA_BYTE, length) != 0) {
            length++;
        }
        return length == 0 ? ifEmpty : OsText.decode(string.asSlice(0, length).toArray(JAVA_BYTE));
    }

    private static int call(String name, List<MemoryLayout> types, Object... arguments) {
        MethodHandle function = FUNCTIONS.computeIfAbsent(
                name,
                _ -> Linker.nativeLinker()
                        .downcallHandle(
                                Linker.nativeLinker().defaultLookup().findOrThrow(name),
                                FunctionDescriptor.of(JAVA_INT, types.toArray(MemoryLayout[]::new))));
        try {
            return (int) function.invokeWithArguments(arguments);
        } catch (Throwable impossible) {
            throw new IllegalStateException("cannot call " + name, impossible);
        }
    }
}
