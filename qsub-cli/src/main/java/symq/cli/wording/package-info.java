/** The model's typed refusals, outcomes, wait reasons and attributes in PBS's words and numbers. Nothing here does I/O. */
@NullMarked
package symq.cli.wording;

import org.jspecify.annotations.NullMarked;
