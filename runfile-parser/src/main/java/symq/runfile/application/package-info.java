/**
 * Reads the XML of a component application. Pure: it opens no file and no address, whatever the document says.
 *
 * <p>Every fault is a {@link symq.runfile.SourceException} that shows its line. What comes out is a graph with no
 * cycle and no composites, within the limits that admission checks.
 */
@NullMarked
package symq.runfile.application;

import org.jspecify.annotations.NullMarked;
