/**
 * A seeded, single-threaded simulation of the real ledger, inbox, manager and handler.
 *
 * <p>{@link symq.app.sim.Scheduler} switches between processes at every filesystem call. {@link symq.app.sim.Server} is
 * the file server and {@link symq.app.sim.Mount} one host's unreliable view of it. {@link symq.app.sim.Node} is a host
 * whose jobs are timers, {@link symq.app.sim.Faults} makes the trouble, and {@link symq.app.sim.Referee} holds the
 * ledger against what users were told and what really ran.
 */
@NullMarked
package symq.app.sim;

import org.jspecify.annotations.NullMarked;
