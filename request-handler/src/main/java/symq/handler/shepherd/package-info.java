/**
 * Starts shepherds, speaks to them and reads what they leave. Each attempt has a directory, whose files
 * {@code native/shepherd/shepherd.h} lists.
 */
@NullMarked
package symq.handler.shepherd;

import org.jspecify.annotations.NullMarked;
