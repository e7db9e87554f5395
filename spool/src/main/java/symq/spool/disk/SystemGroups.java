package symq.spool.disk;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import symq.model.User;

/** Finds an account's groups in the host's database. Answers are kept for a moment, since it may be across a network. */
public final class SystemGroups {
    private static final long KEEP_NANOS = Duration.ofSeconds(10).toNanos();

    private record Known(List<String> groups, long at) {}

    private static final Map<Integer, Known> KNOWN = new ConcurrentHashMap<>();

    private SystemGroups() {}

    /** The user with the groups of that uid, which are none if the host does not know it. */
    public static User addedTo(User user) {
        Known known = KNOWN.get(user.uid());
        if (known == null || System.nanoTime() - known.at() > KEEP_NANOS) {
            known = new Known(UserDatabase.groupsOf(user.uid()), System.nanoTime());
            KNOWN.put(user.uid(), known);
        }
        return new User(user.uid(), user.name(), known.groups());
    }
}
