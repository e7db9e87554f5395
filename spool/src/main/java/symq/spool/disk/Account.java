package symq.spool.disk;

import symq.model.User;

/** A Unix account. Strings are {@code OsText}. */
public record Account(int uid, int gid, String name, String home, String shell) {
    public static final String DEFAULT_SHELL = "/bin/sh";

    /** Without its groups, which {@link SystemGroups} adds. */
    public User user() {
        return new User(uid, name);
    }
}
