package symq.cli.wording;

import symq.planner.rules.Wait;

/** Why a job is not starting, for its owner. */
public final class WaitWords {
    private WaitWords() {}

    /** A clause with no time in it. */
    public static String reason(Wait why) {
        return why.reason();
    }

    /** What the owner could change; empty if nothing. */
    public static String remedy(Wait why) {
        return why.remedy();
    }
}
