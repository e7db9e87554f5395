/** What one field has free, and what a host's fields offer to one request. Both searches read it; only {@link
 * symq.planner.placement.Room} changes it. */
@NullMarked
package symq.planner.placement.free;

import org.jspecify.annotations.NullMarked;
