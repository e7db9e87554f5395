/** What all commands share: reading arguments, help, job ids as users type them, and PBS's way of failing. */
@NullMarked
package symq.cli.command;

import org.jspecify.annotations.NullMarked;
