/**
 * Commands that change jobs. Each sends one request for all its ids, is silent on success, gives each failure a line,
 * and exits with the status of the last.
 */
@NullMarked
package symq.cli.control;

import org.jspecify.annotations.NullMarked;
