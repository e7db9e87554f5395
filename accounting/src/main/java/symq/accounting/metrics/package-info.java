/**
 * The present state in Prometheus's text format. It needs no index and does no I/O, and the number of series has a bound
 * that no user can raise.
 */
@NullMarked
package symq.accounting.metrics;

import org.jspecify.annotations.NullMarked;
