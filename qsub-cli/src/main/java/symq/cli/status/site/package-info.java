/** The listings of what jobs are submitted to: queues, the site as a whole, and reservations. */
@NullMarked
package symq.cli.status.site;

import org.jspecify.annotations.NullMarked;
