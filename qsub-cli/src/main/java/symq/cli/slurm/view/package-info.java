/**
 * A job in Slurm's terms, for every command that shows one: its state, exit code, size and reason for waiting, and the
 * ways in which Slurm writes times, sizes and lists of hosts. It chooses no jobs and reads no options.
 */
@NullMarked
package symq.cli.slurm.view;

import org.jspecify.annotations.NullMarked;
