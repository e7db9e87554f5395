/** {@code qstat}: its options, and its tables of jobs. */
@NullMarked
package symq.cli.status.qstat;

import org.jspecify.annotations.NullMarked;
