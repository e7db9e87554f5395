/** Grid Engine's options, read into {@link symq.cli.option.JobOptions}. An option is read, or listed in
 * {@code docs/reference/dialects/scripts.md} as having no effect, or refused by name. Those that it shares with every {@code qsub}, such as {@code -N}, are
 * left to the PBS reader. */
@NullMarked
package symq.cli.gridengine;

import org.jspecify.annotations.NullMarked;
