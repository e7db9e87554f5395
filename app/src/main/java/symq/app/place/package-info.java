/** Shows where the planner put a run file's processes. It decides nothing, and does no I/O. */
@NullMarked
package symq.app.place;

import org.jspecify.annotations.NullMarked;
