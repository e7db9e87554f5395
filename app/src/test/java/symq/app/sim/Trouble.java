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
    /** A power loss at the file server alone. Processes on other hosts go on, and their calls land when it is back. */
    SERVER_REBOOT,
    CRASH,
    PAUSE,
    CLEAN_STOP,
    REBOOT,
    /** A host stands still with its jobs, and goes on later. */
    SLEEP,
    /** A host goes off and never comes back. */
    DEATH,
    /** A host is switched off, and an operator says so. It comes back, perhaps before that word is heard. */
    DECLARED_DEAD,
    /** A host is cut off for good while its jobs run on, and another machine comes up under its name. */
    NAMESAKE,
    /** A lost host is switched off, as by the site's fence program. */
    FENCE,
    SITE_CHANGE,
    CLOCK_SKEW,
    FAILED_LAUNCH
}
