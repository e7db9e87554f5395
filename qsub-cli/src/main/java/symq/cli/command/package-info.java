/**
 * What all commands share: reading arguments, help, job ids as users type them, and PBS's way of failing.
 *
 * <p>Options and directives become {@link symq.cli.command.Setting}s, each of which remembers where it was written, so that any
 * refusal can name the line.
 */
@NullMarked
package symq.cli.command;

import org.jspecify.annotations.NullMarked;
