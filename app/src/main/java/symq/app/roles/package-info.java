/** The threads that run a manager and a handler on a real host. They keep nothing that matters in memory, so they may be killed at any moment. */
@NullMarked
package symq.app.roles;

import org.jspecify.annotations.NullMarked;
