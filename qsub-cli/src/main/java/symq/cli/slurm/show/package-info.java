/** The verbs of {@code scontrol} that only look: {@code show}, {@code ping} and {@code write batch_script}. */
@NullMarked
package symq.cli.slurm.show;

import org.jspecify.annotations.NullMarked;
