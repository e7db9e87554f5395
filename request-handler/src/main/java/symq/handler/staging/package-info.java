/**
 * Copies a job's files in and out. It runs in a process of its own, as the job's owner, and never in a daemon.
 *
 * <p>A file appears whole or not at all, a source is never removed, and no message holds a password.
 */
@NullMarked
package symq.handler.staging;

import org.jspecify.annotations.NullMarked;
