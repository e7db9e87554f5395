/** Replays a workload trace through the real admission, planner and replay, with time that jumps from event to event. */
@NullMarked
package symq.app.simulate;

import org.jspecify.annotations.NullMarked;
