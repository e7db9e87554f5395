/**
 * {@code qsub}: from a command line and a file to a job.
 *
 * <p>{@code Work} says what is to run: a script, a command, a run file or an application. {@code Submission} adds what the options
 * say. Everything is checked before anything is made or sent.
 */
@NullMarked
package symq.cli.submit;

import org.jspecify.annotations.NullMarked;
