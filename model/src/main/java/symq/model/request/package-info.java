/** What a command asks of the cluster, and what it is told. */
@NullMarked
package symq.model.request;

import org.jspecify.annotations.NullMarked;
