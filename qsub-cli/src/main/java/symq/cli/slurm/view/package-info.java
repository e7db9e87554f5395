/**
 * Jobs, hosts and queues in Slurm's terms, for every command that shows one: states, exit codes, sizes and reasons for
 * waiting, and the ways in which Slurm writes times, sizes and lists. It chooses no jobs and reads no options.
 */
@NullMarked
package symq.cli.slurm.view;

import org.jspecify.annotations.NullMarked;
