/** The verbs that start, stop, examine and retire hosts. */
@NullMarked
package symq.app.admin.hosts;

import org.jspecify.annotations.NullMarked;
