/** What {@code qsub} is given: a script's text, its directives in whichever dialect, and the command line, each option
 * of which is handed to the front end that reads it. An untidy form with one plain meaning is read as its clean form. */
@NullMarked
package symq.cli.script;

import org.jspecify.annotations.NullMarked;
