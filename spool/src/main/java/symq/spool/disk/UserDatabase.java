package symq.spool.disk;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import symq.model.text.OsText;

/** The host's accounts and groups, on 64-bit Linux. Each call asks anew, and the answer may come across a network. */
public final class UserDatabase {
    private static final int MOST_GROUPS = 1024;
    private static final int ERANGE = 34;
    private static final int ENTRY_BYTES = 128;
    private static final long MOST_TEXT_BYTES = 64 << 20;

    // Offsets in struct passwd. struct group also opens with the name.
    private static final long NAME = 0;
    private static final long UID = 16;
    private static final long GID = 20;
    private static final long HOME = 32;
    private static final long SHELL = 40;

    private static final FunctionDescriptor BY_ID =
            FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
    private static final MethodHandle USER_BY_ID = Libc.link("getpwuid_r", BY_ID);

    /** Linked only when needed, as is {@link Groups}. */
    private static final class Names {
        static final MethodHandle USER_BY_NAME =
                Libc.link("getpwnam_r", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS));
    }

    private static final class Groups {
        static final MethodHandle GROUP_BY_ID = Libc.link("getgrgid_r", BY_ID);
        static final MethodHandle GROUP_LIST =
                Libc.link("getgrouplist", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT, ADDRESS, ADDRESS));
    }

    /** One of the {@code get*_r} functions, given its key. */
    private interface Query {
        int ask(MemorySegment entry, MemorySegment buffer, MemorySegment found) throws Throwable;
    }

    private UserDatabase() {}

    public static Optional<Account> withUid(int uid) {
        try (Arena arena = Arena.ofConfined()) {
            return find(byId(USER_BY_ID, uid), arena).map(UserDatabase::account);
        }
    }

    /** As for {@code getent}, a number is a uid. */
    public static Optional<Account> named(String name) {
        if (name.matches("[0-9]{1,10}") && Long.parseLong(name) < 1L << Integer.SIZE) {
            return withUid(Integer.parseUnsignedInt(name));
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment key = arena.allocateFrom(JAVA_BYTE, OsText.encode(name + "\0"));
            Query query = (entry, buffer, found) ->
                    (int) Names.USER_BY_NAME.invokeExact(key, entry, buffer, buffer.byteSize(), found);
            return find(query, arena).map(UserDatabase::account);
        }
    }

    /** The primary group first; none if the host does not know the uid. */
    static List<String> groupsOf(int uid) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment account = find(byId(USER_BY_ID, uid), arena).orElse(null);
            if (account == null) {
                return List.of();
            }
            int primary = account.get(JAVA_INT, GID);
            MemorySegment gids = arena.allocate(JAVA_INT, MOST_GROUPS);
            MemorySegment count = arena.allocateFrom(JAVA_INT, MOST_GROUPS);
            int _ = (int) Groups.GROUP_LIST.invokeExact(account.get(ADDRESS, NAME), primary, gids, count);
            var names = new LinkedHashSet<>(List.of(groupName(primary, arena)));
            for (int i = 0; i < Math.min(count.get(JAVA_INT, 0), MOST_GROUPS); i++) {
                names.add(groupName(gids.getAtIndex(JAVA_INT, i), arena));
            }
            return List.copyOf(names);
        } catch (Throwable impossible) {
            throw new LinkageError("getgrouplist", impossible);
        }
    }

    private static String groupName(int gid, Arena arena) {
        String number = Integer.toUnsignedString(gid);
        return find(byId(Groups.GROUP_BY_ID, gid), arena)
                .map(group -> text(group, NAME, number))
                .orElse(number);
    }

    private static Account account(MemorySegment entry) {
        int uid = entry.get(JAVA_INT, UID);
        return new Account(
                uid,
                entry.get(JAVA_INT, GID),
                text(entry, NAME, Integer.toUnsignedString(uid)),
                text(entry, HOME, "/"),
                text(entry, SHELL, Account.DEFAULT_SHELL));
    }

    private static String text(MemorySegment entry, long offset, String ifEmpty) {
        MemorySegment string = entry.get(ADDRESS, offset).reinterpret(MOST_TEXT_BYTES);
        long length = 0;
        while (string.address() != 0 && string.get(JAVA_BYTE, length) != 0) {
            length++;
        }
        return length == 0 ? ifEmpty : OsText.decode(string.asSlice(0, length).toArray(JAVA_BYTE));
    }

    private static Query byId(MethodHandle function, int id) {
        return (entry, buffer, found) -> (int) function.invokeExact(id, entry, buffer, buffer.byteSize(), found);
    }

    private static Optional<MemorySegment> find(Query query, Arena arena) {
        MemorySegment entry = arena.allocate(ENTRY_BYTES, ADDRESS.byteAlignment());
        MemorySegment found = arena.allocate(ADDRESS);
        int error = ERANGE;
        try {
            for (long size = 4096; error == ERANGE && size <= MOST_TEXT_BYTES; size *= 4) {
                error = query.ask(entry, arena.allocate(size), found);
            }
        } catch (Throwable impossible) {
            throw new LinkageError("the user database", impossible);
        }
        return error == 0 && found.get(ADDRESS, 0).address() != 0 ? Optional.of(entry) : Optional.empty();
    }
}
