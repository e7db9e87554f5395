/** {@code squeue}: its options, filters and fields. It changes nothing. */
@NullMarked
package symq.cli.slurm.queue;

import org.jspecify.annotations.NullMarked;
