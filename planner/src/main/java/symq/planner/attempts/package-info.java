/** Decides what becomes of attempts: it turns a host's report, or its silence, into events, and says whether an attempt is over and whether its job runs again. Pure: the time is that of the state. */
@NullMarked
package symq.planner.attempts;

import org.jspecify.annotations.NullMarked;
