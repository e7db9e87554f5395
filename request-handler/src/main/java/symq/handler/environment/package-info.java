/** The variables that a job or a task finds, in each dialect. */
@NullMarked
package symq.handler.environment;

import org.jspecify.annotations.NullMarked;
