/**
 * What {@code symq discover} knows beyond a handler's own discovery: saved {@code lstopo} files, the measure of speed,
 * and the text that it prints. Nothing here touches a spool, or opens a file that a document names.
 */
@NullMarked
package symq.app.discover;

import org.jspecify.annotations.NullMarked;
