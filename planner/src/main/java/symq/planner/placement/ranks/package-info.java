/** Gives each process of a run file a processor, through {@link symq.planner.placement.ranks.RankPlacer}. It takes nothing.
 * Pins and GPU tasks are requirements; wishes only choose among the places that fit. */
@NullMarked
package symq.planner.placement.ranks;

import org.jspecify.annotations.NullMarked;
