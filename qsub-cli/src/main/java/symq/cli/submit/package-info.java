/**
 * {@code qsub}: from a command line and a script to a job.
 *
 * <p>Options and directives become {@code Setting}s, each of which remembers where it was written, so that any refusal
 * can name the line. An untidy form with one plain meaning is read as its clean form. Everything is checked before
 * anything is made or sent.
 */
@NullMarked
package symq.cli.submit;

import org.jspecify.annotations.NullMarked;
