/**
 * The cluster's shared directory, and the only code that knows its layout. {@link symq.spool.Spool} is the way in. Its
 * parts follow, and each uses only those below it.
 *
 * <ul>
 *   <li>{@link symq.spool.recovery}: checking, backing up, restoring and repairing.
 *   <li>{@link symq.spool.migration}: a spool or a backup of format 1, seen as one of this format.
 *   <li>{@link symq.spool.format1}: reading the format before this one, for its migration alone.
 *   <li>{@link symq.spool.hosts}: orders, reports and heartbeats.
 *   <li>{@link symq.spool.requests}: what users who cannot write the ledger leave for managers and handlers.
 *   <li>{@link symq.spool.ledger}: the chain of entries, the history, and the jobs' payloads.
 *   <li>{@link symq.spool.store}: the directories, and whole files with checksums.
 *   <li>{@link symq.spool.disk} and {@link symq.spool.json}: the filesystem and the format.
 * </ul>
 *
 * <p>{@code docs/internals/spool-format.md} is the specification.
 */
@NullMarked
package symq.spool;

import org.jspecify.annotations.NullMarked;
