/** Gathers all that decides how an attempt starts: its order, its payload, and what only this host knows of its owner. */
@NullMarked
package symq.handler.launch;

import org.jspecify.annotations.NullMarked;
