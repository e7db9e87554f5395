/**
 * What handlers say, and are asked by running jobs. Each message is a whole statement, not a change, so one that is lost,
 * repeated or late does no harm.
 */
@NullMarked
package symq.model.host;

import org.jspecify.annotations.NullMarked;
