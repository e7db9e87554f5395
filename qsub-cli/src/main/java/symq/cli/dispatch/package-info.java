/**
 * Finds a command by the name that it was run by, and words the failures of the spool, which any command may meet.
 */
@NullMarked
package symq.cli.dispatch;

import org.jspecify.annotations.NullMarked;
