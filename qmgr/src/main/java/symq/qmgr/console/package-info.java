/**
 * The operator's console, {@code qmgr}: PBS's directives and a few more, typed at a prompt, or given by {@code -c} or stdin.
 *
 * <p>A command that changes the site is one compare-and-swap, checked by the site file's own reader, so it is made whole or not
 * at all. Whatever another command already does is handed to that command. Who may change what is decided by admission, never
 * here. Only {@link symq.qmgr.console.Prompt} has a terminal.
 */
@NullMarked
package symq.qmgr.console;

import org.jspecify.annotations.NullMarked;
