package symq.app.sim;

import java.util.List;

/** The kinds of run. One site with everything at once would be too slow, so the costly things take turns. */
enum Scenario {
    /** Three small hosts. */
    PLAIN,
    /** So many managers that the last ones rest. */
    CROWD,
    /** Wide hosts, and arrays of short tasks. */
    RUSH,
    /** Three busy hosts, on which many jobs give way. */
    URGENCY,
    /** See {@link Contest}. */
    CONTEST;

    /** By seed, so that any ten in a row have all. */
    static final List<Scenario> IN_TURN =
            List.of(CONTEST, PLAIN, PLAIN, CROWD, PLAIN, URGENCY, PLAIN, RUSH, PLAIN, PLAIN);
}
