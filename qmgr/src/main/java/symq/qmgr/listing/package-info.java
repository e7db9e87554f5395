/** Shows objects and events. It changes nothing, and users' text reaches the terminal only through {@code Display}. */
@NullMarked
package symq.qmgr.listing;

import org.jspecify.annotations.NullMarked;
