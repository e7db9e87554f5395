/** Fits a request's chunks to what hosts offer, through {@link symq.planner.placement.chunks.ChunkPlacer}. It takes nothing.
 * What it finds always fits; being bounded, it may miss a very tight fit of unequal chunks. */
@NullMarked
package symq.planner.placement.chunks;

import org.jspecify.annotations.NullMarked;
