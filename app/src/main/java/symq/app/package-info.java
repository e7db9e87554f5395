/**
 * Puts the modules together. {@link symq.app.Main} is the one entry point of every JVM: a resident, a single command or
 * a daemon. Users never run it themselves; the thin client does.
 */
@NullMarked
package symq.app;

import org.jspecify.annotations.NullMarked;
