/** The attributes of the console's objects, and what setting them means: a new site, or the command lines that do it. Pure.
 *
 * <p>A site is edited as the site file's tables and read back by the file's own reader, so the two cannot differ in what they accept. {@code Printout} is the inverse: its commands make the same site. */
@NullMarked
package symq.qmgr.edit;

import org.jspecify.annotations.NullMarked;
