/** The verbs that check, back up, restore, repair and upgrade a spool. */
@NullMarked
package symq.app.admin.recovery;

import org.jspecify.annotations.NullMarked;
