/** {@code scontrol}: its verbs, and those of them that change a job or a node. */
@NullMarked
package symq.cli.slurm.control;

import org.jspecify.annotations.NullMarked;
