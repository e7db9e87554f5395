/** The checks behind {@code symq doctor}. Each says what it found and, if that is wrong, what to do. */
@NullMarked
package symq.app.doctor;

import org.jspecify.annotations.NullMarked;
