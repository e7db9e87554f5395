/**
 * {@code symq attach}: a shell or a command inside a running job, for its owner.
 *
 * <p>It writes a request for a task, and then turns its client into {@code symq-relay}, so no JVM carries the streams. Its
 * checks are for clear messages; the handler starts nothing unless the request's file is the job's owner's.
 */
@NullMarked
package symq.app.admin.attach;

import org.jspecify.annotations.NullMarked;
