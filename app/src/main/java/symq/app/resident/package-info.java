/**
 * Runs commands on behalf of the thin client in {@code native/client}.
 *
 * <p>The JVM greets, the client describes its process, and the command then reaches that process only by calls over
 * the connection. A request runs at most once, and only for the user who owns the JVM. No thread is ever interrupted:
 * a command learns that its user has left from {@code Caller.Gone}. Nothing here knows any command.
 */
@NullMarked
package symq.app.resident;

import org.jspecify.annotations.NullMarked;
