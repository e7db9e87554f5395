/** Decides users' requests, and what a reservation or a recurring job brings about when its time comes. Pure: the time is that of the state. Nothing in a request is trusted, and a refusal gives every reason that can be found. */
@NullMarked
package symq.planner.admission;

import org.jspecify.annotations.NullMarked;
