/** The options of OpenPBS and TORQUE, read into {@link symq.cli.option.JobOptions}. An option is read, or listed in
 * {@code docs/reference/dialects/pbs.md} as having no effect, or refused by name. */
@NullMarked
package symq.cli.pbs;

import org.jspecify.annotations.NullMarked;
