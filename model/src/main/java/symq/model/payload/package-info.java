/** The private part of a job: its program, variables and limits. Only its owner and the spool's owner can read it. */
@NullMarked
package symq.model.payload;

import org.jspecify.annotations.NullMarked;
