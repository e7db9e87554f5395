/** The console's language: text is cut into statements, and a statement of PBS's form is read as a directive. Pure. Whatever is malformed is a {@code Failure} that says how to write it. */
@NullMarked
package symq.qmgr.syntax;

import org.jspecify.annotations.NullMarked;
