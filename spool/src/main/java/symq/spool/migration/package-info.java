/** Shows a spool or backup of format 1 as one of today's, and is the only user of {@code symq.spool.format1}. {@code symq.spool.recovery} writes what it reads here into a new epoch. */
@NullMarked
package symq.spool.migration;

import org.jspecify.annotations.NullMarked;
