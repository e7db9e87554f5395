/** What a ledger entry can say. An event is a fact that has been decided, and is never refused. */
@NullMarked
package symq.model.event;

import org.jspecify.annotations.NullMarked;
