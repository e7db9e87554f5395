/**
 * Makes the manual pages and bash completion from what the commands declare for their own help, so that the three
 * cannot disagree. Only the build runs it.
 */
@NullMarked
package symq.app.manual;

import org.jspecify.annotations.NullMarked;
