/**
 * Obeys one host's orders and reports on them.
 *
 * <p>{@link symq.handler.Handler} decides, with no threads and no I/O of its own, so that a simulation can run it. It
 * sees the spool through a mailbox and the host through a {@link symq.handler.Workplace}.
 */
@NullMarked
package symq.handler;

import org.jspecify.annotations.NullMarked;
