package symq.app.roles;

/** How a daemon leaves. */
public enum StopMode {
    /** Jobs run on, and the host never times out. */
    STOP,
    KILL_JOBS,
    /** Without a word to the spool: a successor follows, or the spool or the name is no longer ours. */
    SILENTLY
}
