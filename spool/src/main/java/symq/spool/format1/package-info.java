/**
 * Reads what symq wrote in format 1. No other code knows that format, and only the migration may use this package.
 *
 * <p>It rewrites a body's JSON as format 2's, and leaves the reading of that to {@link symq.spool.json.Format}. Both
 * formats are fixed, so nothing here changes when the model's classes do. What the two spell alike passes untouched.
 */
@NullMarked
package symq.spool.format1;

import org.jspecify.annotations.NullMarked;
