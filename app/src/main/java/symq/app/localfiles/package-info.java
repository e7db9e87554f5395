/** A daemon's files on its host's own disk: locks, logs and notes. Only the owner of the directory writes them. */
@NullMarked
package symq.app.localfiles;

import org.jspecify.annotations.NullMarked;
