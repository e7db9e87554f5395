/**
 * Where a job goes. {@link symq.planner.placement.Room} knows what is free and finds slices for a request; {@link
 * symq.planner.placement.Feasibility} asks the same question of the idle machine, so that admission and planning agree.
 *
 * <p>Pure and deterministic: every manager gets the same slices from the same state. Effort is bounded by counting
 * steps, never by a clock.
 */
@NullMarked
package symq.planner.placement;

import org.jspecify.annotations.NullMarked;
