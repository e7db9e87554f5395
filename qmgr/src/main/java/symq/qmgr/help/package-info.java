/** Tells what can be typed: the help command, and completion. Both are drawn from the verbs, nouns and attributes themselves. */
@NullMarked
package symq.qmgr.help;

import org.jspecify.annotations.NullMarked;
