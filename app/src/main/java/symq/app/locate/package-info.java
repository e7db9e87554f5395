/**
 * Finds the spool that a command means, and keeps it open for the next command. Only {@code symq init} and
 * {@code symq restore} make one where this machine has reason to expect another.
 */
@NullMarked
package symq.app.locate;

import org.jspecify.annotations.NullMarked;
