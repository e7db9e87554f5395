/** What a handler remembers on its local disk across its own restarts. */
@NullMarked
package symq.handler.roster;

import org.jspecify.annotations.NullMarked;
