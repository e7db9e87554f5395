/** Slurm's way of writing options, for {@code srun}. */
@NullMarked
package symq.cli.dialect;

import org.jspecify.annotations.NullMarked;
