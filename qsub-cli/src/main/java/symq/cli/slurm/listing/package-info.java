/** What squeue, sinfo and {@code scontrol show} share: the jobs and steps that they know of, Slurm's format strings, sort orders, and repeating. */
@NullMarked
package symq.cli.slurm.listing;

import org.jspecify.annotations.NullMarked;
