/**
 * The machine: what the site file declares ({@link symq.model.site.Site}), what handlers have found ({@link
 * symq.model.site.Host}), and the fields that follow from both ({@link symq.model.site.Field}).
 */
@NullMarked
package symq.model.site;

import org.jspecify.annotations.NullMarked;
