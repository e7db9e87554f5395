/** How sizes, times and raw bytes are spelled, for every module that reads or prints them. */
@NullMarked
package symq.model.text;

import org.jspecify.annotations.NullMarked;
