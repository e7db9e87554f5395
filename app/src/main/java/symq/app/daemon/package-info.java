/**
 * A host's daemon: the threads that run its manager and handler, and how it is started, revived and stopped.
 *
 * <p>It keeps nothing that matters in memory, so it may be killed at any moment. Jobs belong to their shepherds.
 */
@NullMarked
package symq.app.daemon;

import org.jspecify.annotations.NullMarked;
