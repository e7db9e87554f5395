/** What a host should hold and run, as a pure function of the state. Each is a whole statement, so one that is lost, repeated or late does no harm. */
@NullMarked
package symq.model.orders;

import org.jspecify.annotations.NullMarked;
