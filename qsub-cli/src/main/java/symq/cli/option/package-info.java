/** The one typed value that every front end reads its options into, {@link symq.cli.option.JobOptions}, and the
 * readers of values that all front ends write alike. Nothing here knows an option's name: a refusal quotes the
 * {@link symq.cli.command.Setting} that it is given. */
@NullMarked
package symq.cli.option;

import org.jspecify.annotations.NullMarked;
