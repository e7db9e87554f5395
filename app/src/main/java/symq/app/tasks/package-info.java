/**
 * The commands that start tasks on a running job's hosts.
 *
 * <p>They check and write the requests, and then turn their client into {@code symq-relay}, so no JVM carries a task's
 * streams. Their checks are for clear messages; the handler makes its own.
 */
@NullMarked
package symq.app.tasks;

import org.jspecify.annotations.NullMarked;
