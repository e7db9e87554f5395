package symq.spool.disk;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;

/** The few system calls that Java has no word for. Linking them is slow, so only the paths that need them do. */
public final class Libc {
    static final int O_RDONLY = 0;
    public static final int O_PATH = 010000000;
    /** ARM and POWER number this flag differently from the other architectures. */
    static final int O_NOFOLLOW = System.getProperty("os.arch", "").matches("aarch64|arm.*|ppc.*") ? 0100000 : 0400000;

    private static final int O_CLOEXEC = 02000000;
    private static final int POSIX_FADV_DONTNEED = 4;
    private static final ValueLayout INT = ValueLayout.JAVA_INT;
    private static final ValueLayout LONG = ValueLayout.JAVA_LONG;

    private static final class Descriptors {
        private static final MethodHandle OPEN =
                link("open", FunctionDescriptor.of(INT, ValueLayout.ADDRESS, INT), Linker.Option.firstVariadicArg(2));
        private static final MethodHandle CLOSE = link("close", FunctionDescriptor.ofVoid(INT));
        private static final MethodHandle FADVISE =
                link("posix_fadvise", FunctionDescriptor.ofVoid(INT, LONG, LONG, INT));
    }

    private static final class Rights {
        private static final MethodHandle SET_UID = link("setfsuid", FunctionDescriptor.of(INT, INT));
        private static final MethodHandle SET_GID = link("setfsgid", FunctionDescriptor.of(INT, INT));
    }

    private static final class Identity {
        private static final MethodHandle EFFECTIVE_UID = link("geteuid", FunctionDescriptor.of(INT));
    }

    private Libc() {}

    public static int effectiveUid() {
        try {
            return (int) Identity.EFFECTIVE_UID.invokeExact();
        } catch (Throwable impossible) {
            throw new LinkageError("geteuid", impossible);
        }
    }

    /** Sets whose rights this thread alone has on files, and says whether that worked. */
    static boolean setFileRights(int uid, int gid) {
        try {
            // Each returns the earlier value and no error, so only a second call tells.
            int _ = (int) Rights.SET_GID.invokeExact(gid);
            int _ = (int) Rights.SET_UID.invokeExact(uid);
            return (int) Rights.SET_GID.invokeExact(gid) == gid && (int) Rights.SET_UID.invokeExact(uid) == uid;
        } catch (Throwable impossible) {
            throw new LinkageError("setfsuid", impossible);
        }
    }

    /** A descriptor, or -1. */
    public static int open(Path path, int flags) {
        try (Arena arena = Arena.ofConfined()) {
            return (int) Descriptors.OPEN.invokeExact(arena.allocateFrom(path.toString()), flags | O_CLOEXEC);
        } catch (Throwable impossible) {
            throw new LinkageError("open", impossible);
        }
    }

    public static void close(int descriptor) {
        try {
            Descriptors.CLOSE.invokeExact(descriptor);
        } catch (Throwable impossible) {
            throw new LinkageError("close", impossible);
        }
    }

    static void dropCachedPages(int descriptor) {
        try {
            Descriptors.FADVISE.invokeExact(descriptor, 0L, 0L, POSIX_FADV_DONTNEED);
        } catch (Throwable impossible) {
            throw new LinkageError("posix_fadvise", impossible);
        }
    }

    public static MethodHandle link(String name, FunctionDescriptor signature, Linker.Option... options) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature, options);
    }
}
