/**
 * The model's records as JSON. {@link symq.spool.json.Format2} declares every name, default and feature level, and {@link
 * symq.spool.json.Format} follows it, so the records bear no annotations and can be renamed.
 *
 * <p>Reading is strict: an unknown or repeated name, a value of another kind, or a null, is an error. Writing refuses a
 * null that could not be read back, and a name above the level that it is given.
 *
 * <p>Jackson reads and writes the tokens. Its own binding is not used, since setting that up took a new JVM longer than
 * all the rest of a command.
 */
@NullMarked
package symq.spool.json;

import org.jspecify.annotations.NullMarked;
