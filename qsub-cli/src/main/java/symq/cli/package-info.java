/**
 * The users' PBS commands. {@code dispatch.Commands} is the way in; {@link symq.cli.Caller} and {@link symq.cli.Cluster} are the
 * only ways out.
 *
 * <p>The commands are in {@code submit}, {@code control}, {@code status}, {@code waiting} and {@code usage}. The other packages read
 * what users write for them: {@code command} the arguments, {@code script} the directives, {@code dialect} other systems' options,
 * and {@code option} and {@code resource} the values.
 *
 * <p>Many commands run at once in one long-lived process, so nothing here keeps state between calls.
 */
@NullMarked
package symq.cli;

import org.jspecify.annotations.NullMarked;
