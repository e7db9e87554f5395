package symq.app.sim;

/** The kinds of fault. Each seed enables its own subset, since too much of everything hides what a few would show. */
enum Trouble {
    STALE_LISTING,
    STALE_CONTENT,
    VANISHING_NAME,
    LOST_REPLY,
    LATE_RENAME,
    STALLED_CALL,
    STALLED_REQUEST,
    STALLED_SERVER,
    FULL_DISK,
    POWER_LOSS,
    CRASH,
    PAUSE,
    CLEAN_STOP,
    REBOOT,
    CLOCK_SKEW,
    FAILED_LAUNCH
}
