/** Turns a launch or a task into what its shepherd or relay is told to do. */
@NullMarked
package symq.handler.plan;

import org.jspecify.annotations.NullMarked;
