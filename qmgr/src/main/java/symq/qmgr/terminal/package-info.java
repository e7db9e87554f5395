/**
 * The user's terminal: the one place that opens it, and that decides what it can show.
 *
 * <p>Only a JVM for which {@code Session.takeTerminal} was true may open it. The client then puts the terminal back as it
 * was, however that JVM ends.
 */
@NullMarked
package symq.qmgr.terminal;

import org.jspecify.annotations.NullMarked;
