/**
 * The users' PBS commands. {@code dispatch.Commands} is the way in; {@link symq.cli.Caller} and {@link symq.cli.Cluster} are the
 * only ways out.
 *
 * <p>The commands are in {@code submit}, {@code control}, {@code status}, {@code waiting} and {@code usage}. {@code command} reads their
 * arguments and {@code script} their directives. The front ends, {@code pbs}, {@code slurm} and {@code gridengine}, each read their own
 * options into the typed value of {@code option}, of which {@code request} and {@code resource} make a job or changes to one.
 *
 * <p>Many commands run at once in one long-lived process, so nothing here keeps state between calls.
 */
@NullMarked
package symq.cli;

import org.jspecify.annotations.NullMarked;
