/** {@code sinfo}: its options, filters and fields, and how nodes are gathered into rows. It changes nothing. */
@NullMarked
package symq.cli.slurm.info;

import org.jspecify.annotations.NullMarked;
