package symq.model;

import java.util.List;

/**
 * A Unix account, as the host that took the request knew it. Two users are the same if their uids are: the name and the
 * groups may differ from one request to the next.
 *
 * @param groups its groups in the system's database, the primary one first
 */
public record User(int uid, String name, List<String> groups) {
    public User(int uid, String name) {
        this(uid, name, List.of());
    }
}
