/** Usage and reports. The ledger is the only record: whatever is kept here is local, and can be deleted and rebuilt. */
@NullMarked
package symq.accounting;

import org.jspecify.annotations.NullMarked;
