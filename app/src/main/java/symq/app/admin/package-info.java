/** The {@code symq} command: one class for each thing that an operator does to a spool or a host. */
@NullMarked
package symq.app.admin;

import org.jspecify.annotations.NullMarked;
