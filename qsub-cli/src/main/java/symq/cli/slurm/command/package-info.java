/** What all of Slurm's commands share: how options are declared and read, how errors are worded, and how jobs are named. */
@NullMarked
package symq.cli.slurm.command;

import org.jspecify.annotations.NullMarked;
