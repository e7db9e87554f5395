/**
 * The values of a job's options other than {@code -l}, which are written alike for {@code qsub} and {@code qalter}. Each reader
 * gives a checked value, or throws a {@code Failure} that names the option and its line. None changes anything.
 */
@NullMarked
package symq.cli.option;

import org.jspecify.annotations.NullMarked;
