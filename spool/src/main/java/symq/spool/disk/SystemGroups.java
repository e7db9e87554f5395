package symq.spool.disk;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import symq.model.User;

/** Finds an account's groups in the host's database. Answers are kept for a moment, since it may be across a network. */
public final class SystemGroups {
    private static final long KEEP_NANOS = Duration.ofSeconds(10).toNanos();
    private static final int MOST_GROUPS = 1024;
    private static final int ERANGE = 34;
    private static final int ENTRY_BYTES = 128;
    private static final long MOST_TEXT_BYTES = 64 << 20;
    /** In {@code struct passwd}, after two pointers and the uid. Both it and {@code struct group} open with the name. */
    private static final long PRIMARY_GID_OFFSET = 20;

    private static final FunctionDescriptor BY_ID =
            FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
    private static final MethodHandle USER_BY_ID = Libc.link("getpwuid_r", BY_ID);
    private static final MethodHandle GROUP_BY_ID = Libc.link("getgrgid_r", BY_ID);
    private static final MethodHandle GROUP_LIST =
            Libc.link("getgrouplist", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT, ADDRESS, ADDRESS));

    private record Known(List<String> groups, long at) {}

    private static final Map<Integer, Known> KNOWN = new ConcurrentHashMap<>();

    private SystemGroups() {}

    /** The user with the groups of that uid, which are none if the host does not know it. */
    public static User addedTo(User user) {
        Known known = KNOWN.get(user.uid());
        if (known == null || System.nanoTime() - known.at() > KEEP_NANOS) {
            known = new Known(lookUp(user.uid()), System.nanoTime());
            KNOWN.put(user.uid(), known);
        }
        return new User(user.uid(), user.name(), known.groups());
    }

    private static List<String> lookUp(int uid) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment account = entry(USER_BY_ID, uid, arena);
            if (account == null) {
                return List.of();
            }
            int primary = account.get(JAVA_INT, PRIMARY_GID_OFFSET);
            MemorySegment gids = arena.allocate(JAVA_INT, MOST_GROUPS);
            MemorySegment count = arena.allocateFrom(JAVA_INT, MOST_GROUPS);
            int _ = (int) GROUP_LIST.invokeExact(account.get(ADDRESS, 0), primary, gids, count);
            var names = new LinkedHashSet<>(List.of(groupName(primary, arena)));
            for (int i = 0; i < Math.min(count.get(JAVA_INT, 0), MOST_GROUPS); i++) {
                names.add(groupName(gids.getAtIndex(JAVA_INT, i), arena));
            }
            return List.copyOf(names);
        } catch (Throwable impossible) {
            throw new LinkageError("getgrouplist", impossible);
        }
    }

    private static String groupName(int gid, Arena arena) throws Throwable {
        MemorySegment group = entry(GROUP_BY_ID, gid, arena);
        return group == null
                ? Integer.toUnsignedString(gid)
                : group.get(ADDRESS, 0).reinterpret(MOST_TEXT_BYTES).getString(0);
    }

    private static @Nullable MemorySegment entry(MethodHandle byId, int id, Arena arena) throws Throwable {
        MemorySegment entry = arena.allocate(ENTRY_BYTES, ADDRESS.byteAlignment());
        MemorySegment found = arena.allocate(ADDRESS);
        int error = ERANGE;
        for (long size = 4096; error == ERANGE && size <= MOST_TEXT_BYTES; size *= 4) {
            error = (int) byId.invokeExact(id, entry, arena.allocate(size), size, found);
        }
        return error == 0 && found.get(ADDRESS, 0).address() != 0 ? entry : null;
    }
}
