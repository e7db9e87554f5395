/**
 * The chain of entries, whose replay is the cluster's state. An entry counts once the head token has been renamed to it.
 *
 * <p>{@link symq.spool.ledger.Ledger} reads and extends the chain, and {@link symq.spool.ledger.Journal} reads it without
 * a replay. Both give out only what is durable. Full segments are packed into the {@link symq.spool.ledger.History},
 * and {@link symq.spool.ledger.Checkpoints} spare a reader most of them. The private part of each job is not in the
 * entries but in {@link symq.spool.ledger.Payloads}.
 */
@NullMarked
package symq.spool.ledger;

import org.jspecify.annotations.NullMarked;
