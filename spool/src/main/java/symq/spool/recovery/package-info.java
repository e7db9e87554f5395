/**
 * Checks a spool ({@link symq.spool.recovery.Audit}), backs it up, and restores or repairs it ({@link
 * symq.spool.recovery.Recovery}), all while its daemons and jobs run.
 *
 * <p>A restore, a repair and a {@link symq.spool.recovery.Migration} are one procedure: {@code ReadableChain} reads what can be read, {@code ChainRebuilder} makes a sound
 * chain of it in a new epoch, and {@code Fence} keeps committers out while that takes the old one's place. What it
 * replaces is set aside, never deleted.
 */
@NullMarked
package symq.spool.recovery;

import org.jspecify.annotations.NullMarked;
