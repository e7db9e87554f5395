/** Starts, revives and stops this host's daemons on a command's behalf. Commands take turns, so several at once start one daemon. */
@NullMarked
package symq.app.startstop;

import org.jspecify.annotations.NullMarked;
