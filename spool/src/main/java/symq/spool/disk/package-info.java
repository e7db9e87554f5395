/**
 * The filesystem, as little of it as the spool needs, and the one home of its quirks.
 *
 * <p>{@link symq.spool.disk.Disk} promises only what NFS does, so code written against it can be run on a simulated
 * disk that misbehaves.
 *
 * <p>It is also the one way to the C library and to the host's {@link symq.spool.disk.UserDatabase}.
 */
@NullMarked
package symq.spool.disk;

import org.jspecify.annotations.NullMarked;
