/** {@code tracejob}: a job's events in the ledger, as the lines that PBS's logs would have. */
@NullMarked
package symq.cli.status.trace;

import org.jspecify.annotations.NullMarked;
