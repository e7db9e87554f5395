/**
 * From a script's bytes to its text and its directives, which take the options of {@code qsub}'s command line. An untidy form with
 * one plain meaning is read as its clean form.
 */
@NullMarked
package symq.cli.script;

import org.jspecify.annotations.NullMarked;
