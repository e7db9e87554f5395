/**
 * Decides requests, and what becomes of attempts. Pure: the time is that of the state.
 *
 * <p>{@link symq.planner.admission.Admission} answers users. {@link symq.planner.admission.HostNews} turns a handler's
 * report, or its silence, into events. Both leave to {@code Settlement} whether an attempt is over and whether its job
 * runs again.
 */
@NullMarked
package symq.planner.admission;

import org.jspecify.annotations.NullMarked;
