/**
 * The directories that every user can write: the {@link symq.spool.requests.Inbox} for managers, and {@link
 * symq.spool.requests.TaskFiles} for handlers.
 *
 * <p>The sender is the file's owner, and nothing else about a file is trusted. Senders are served in turn, so nobody's
 * wait depends on how much another has left there.
 */
@NullMarked
package symq.spool.requests;

import org.jspecify.annotations.NullMarked;
