/**
 * The commands that only read, such as {@code qstat}, {@code qselect} and {@code pbsnodes}, in the layouts of OpenPBS, which programs parse. An id is never cut, and no
 * user's text reaches a terminal with its control characters.
 */
@NullMarked
package symq.cli.status;

import org.jspecify.annotations.NullMarked;
