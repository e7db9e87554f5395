/**
 * Which waiting jobs start now. A {@link symq.planner.scheduling.Planner} is a pure function of the state and the time,
 * so every manager gets the same plan and commits only its own part of it.
 */
@NullMarked
package symq.planner.scheduling;

import org.jspecify.annotations.NullMarked;
