/** A daemon's process: its locks and rights, and when it leaves or makes way for another. Jobs belong to their shepherds, and outlive it. */
@NullMarked
package symq.app.daemon;

import org.jspecify.annotations.NullMarked;
