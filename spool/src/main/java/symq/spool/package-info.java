/**
 * The cluster's shared directory, and the only code that knows its layout. {@link symq.spool.Spool} is the way in.
 *
 * <ul>
 *   <li>{@link symq.spool.Ledger}: the chain of entries. An entry counts once the head token has been renamed to it.
 *   <li>{@link symq.spool.Inbox}: requests from users who cannot write the ledger.
 *   <li>{@link symq.spool.Payloads}: the private part of each job.
 *   <li>{@link symq.spool.HostFiles}: orders, reports and heartbeats.
 * </ul>
 *
 * <p>Every file has one writer, is complete before it gets its name, and carries a checksum. A failed rename may still
 * have happened. {@code docs/spool-format.md} is the specification.
 */
@NullMarked
package symq.spool;

import org.jspecify.annotations.NullMarked;
