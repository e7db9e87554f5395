package symq.spool.disk;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;

/** The system calls with which a process gives up root. */
public final class PrivilegeCalls {
    private static final ValueLayout INT = ValueLayout.JAVA_INT;
    private static final int LOCK_SHARED_AT_ONCE = 1 | 4;
    private static final FunctionDescriptor THREE_IDS = FunctionDescriptor.of(INT, INT, INT, INT);

    private PrivilegeCalls() {}

    /** Sets the groups and the real, effective and saved ids of all threads, and says whether root is gone for good. */
    public static boolean become(Account account, int gid) {
        int uid = account.uid();
        try (Arena arena = Arena.ofConfined()) {
            MethodHandle setGroups = Libc.link("initgroups", FunctionDescriptor.of(INT, ValueLayout.ADDRESS, INT));
            MethodHandle setGids = Libc.link("setresgid", THREE_IDS);
            MethodHandle setUids = Libc.link("setresuid", THREE_IDS);
            return (int) setGroups.invokeExact(arena.allocateFrom(account.name()), account.gid()) == 0
                    && (int) setGids.invokeExact(gid, gid, gid) == 0
                    && (int) setUids.invokeExact(uid, uid, uid) == 0
                    && (int) setUids.invokeExact(0, 0, 0) != 0;
        } catch (Throwable impossible) {
            throw new LinkageError("setresuid", impossible);
        }
    }

    /**
     * Keeps a directory open for the life of the process, and locked, so that systemd-tmpfiles leaves it alone.
     *
     * @return a path to it that needs no rights on the directories above
     */
    public static Path hold(Path directory) throws IOException {
        int descriptor = Libc.open(directory, Libc.O_RDONLY | Libc.O_NOFOLLOW);
        if (descriptor < 0) {
            throw new AccessDeniedException(directory.toString());
        }
        try {
            int _ = (int) Libc.link("flock", FunctionDescriptor.of(INT, INT, INT))
                    .invokeExact(descriptor, LOCK_SHARED_AT_ONCE);
        } catch (Throwable impossible) {
            throw new LinkageError("flock", impossible);
        }
        return Path.of("/proc/self/fd/" + descriptor);
    }
}
