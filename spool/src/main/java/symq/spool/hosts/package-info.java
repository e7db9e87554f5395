/**
 * The files through which daemons speak to each other: orders, reports, heartbeats, and how each daemon was started.
 *
 * <p>Each is a whole statement that its writer replaces, so a reader takes one that is missing or damaged as no news.
 * {@link symq.spool.hosts.HostIntervals} says how often they are written and read. A {@link symq.spool.hosts.Permit} alone is
 * renamed and not replaced.
 */
@NullMarked
package symq.spool.hosts;

import org.jspecify.annotations.NullMarked;
