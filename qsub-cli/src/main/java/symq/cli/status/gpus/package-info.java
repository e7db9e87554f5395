/** The list of GPUs, as a table and as JSON. Both are pure functions of a survey. */
@NullMarked
package symq.cli.status.gpus;

import org.jspecify.annotations.NullMarked;
