/**
 * {@code scancel}. Its operands and filters choose {@code Target}s, which are then deleted or signalled together, in as few
 * requests as there can be.
 */
@NullMarked
package symq.cli.slurm.cancel;

import org.jspecify.annotations.NullMarked;
