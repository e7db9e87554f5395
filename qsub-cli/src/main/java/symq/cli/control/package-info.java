/**
 * Commands that change jobs and reservations. Each sends as few requests as it can, gives each failure a line, and exits with the
 * status of the last. Only {@code pbs_rsub} prints anything on success.
 */
@NullMarked
package symq.cli.control;

import org.jspecify.annotations.NullMarked;
