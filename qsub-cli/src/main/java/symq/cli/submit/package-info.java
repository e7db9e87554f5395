/** {@code qsub}: finds out what is to run, which is a script, a command, a run file or an application, has its options
 * read, and submits it. Everything is checked before anything is made or sent. */
@NullMarked
package symq.cli.submit;

import org.jspecify.annotations.NullMarked;
