package symq.handler.local;

/** The Unix account that a job runs as. Strings are {@code OsText}. */
record Account(int uid, int gid, String name, String home, String shell) {
    static final String DEFAULT_SHELL = "/bin/sh";
}
