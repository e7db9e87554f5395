/**
 * Decides where the components of an application run. Pure.
 *
 * <p>{@link ComponentOrder} says which of a user's ready components is tried first.
 *
 * <p>The hard rules are never broken. The site's preferences then narrow the choice to the best class that has room;
 * a preference never keeps a component waiting. Among what is left, {@link ScheduleSearch} looks for the earliest end of the
 * whole application, within a bound on its effort. {@link ComponentPlacer} asks it afresh for each component that is
 * about to start, and {@link Forecast} once for a whole application on an idle site.
 */
@NullMarked
package symq.planner.components;

import org.jspecify.annotations.NullMarked;
