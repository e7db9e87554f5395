/**
 * The users' PBS commands. {@link symq.cli.Commands} is the way in; {@link symq.cli.Caller} and {@link
 * symq.cli.Cluster} are the only ways out.
 *
 * <p>Many commands run at once in one long-lived process, so nothing here keeps state between calls.
 */
@NullMarked
package symq.cli;

import org.jspecify.annotations.NullMarked;
