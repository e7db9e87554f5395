/** Slurm's options, read into {@link symq.cli.option.JobOptions}, from directives and command lines alike. An option
 * is read, or listed in {@code docs/reference/dialects/scripts.md} as having no effect, or refused by name. */
@NullMarked
package symq.cli.slurm;

import org.jspecify.annotations.NullMarked;
