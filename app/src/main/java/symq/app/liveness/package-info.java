/** Tells which daemons are alive, from their pulses and without trusting any other machine's clock. */
@NullMarked
package symq.app.liveness;

import org.jspecify.annotations.NullMarked;
