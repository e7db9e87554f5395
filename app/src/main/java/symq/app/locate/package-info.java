/** Finds the spool that a command means, and keeps it open for the next command. */
@NullMarked
package symq.app.locate;

import org.jspecify.annotations.NullMarked;
