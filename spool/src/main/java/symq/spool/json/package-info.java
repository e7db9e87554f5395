/**
 * The model's records as JSON, with no annotations on them.
 *
 * <p>A record is an object of its components, less the null ones. A member of a sealed interface opens with its simple
 * name as {@code type}. Reading is strict: an unknown or repeated name, a value of another kind, or a null where the model
 * allows none, is an error. A missing list or map is empty, so that a record can gain one.
 *
 * <p>Jackson reads and writes the tokens. Its own binding is not used, since setting that up took a new JVM longer than
 * all the rest of a command.
 */
@NullMarked
package symq.spool.json;

import org.jspecify.annotations.NullMarked;
