/** What a command knows of the process that called it, beyond what the front ends need. */
@NullMarked
package symq.app.session;

import org.jspecify.annotations.NullMarked;
