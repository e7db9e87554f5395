/**
 * The real {@link symq.handler.Workplace}: a directory on local disk, and a shepherd process for each attempt.
 *
 * <p>The directory holds the {@code roster} and one subdirectory for each attempt. Nothing here
 * is forced to disk, since a reboot voids it all.
 */
@NullMarked
package symq.handler.local;

import org.jspecify.annotations.NullMarked;
