/**
 * Slurm's accounting commands: {@code sacct}, {@code sstat}, {@code sacctmgr} and {@code sshare}. They only read.
 *
 * <p>Clients poll {@code sacct}, so it never opens the index that {@code qacct} uses. It reads the live state, the
 * finished jobs of the period that was asked for, and the ledger's entries only for what a job's record lacks: its earlier
 * runs, who cancelled its waiting tasks, and when it was released or suspended.
 */
@NullMarked
package symq.cli.slurm.accounting;

import org.jspecify.annotations.NullMarked;
